"""Fills a conda prefix on a machine without micromamba."""

import argparse
import asyncio

from rattler import MatchSpec, VirtualPackage, install, solve


async def create(prefix: str, specs: list[MatchSpec], no_deps: bool) -> None:
    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    if no_deps:
        records = [record for record in records if any(spec.matches(record) for spec in specs)]
    await install(records, prefix, show_progress=False)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("prefix")
parser.add_argument("--no-deps", action="store_true")
parser.add_argument("specs", nargs="+", type=MatchSpec)
arguments = parser.parse_args()
asyncio.run(create(arguments.prefix, arguments.specs, arguments.no_deps))

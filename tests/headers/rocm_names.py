"""Uses each name that a header of ROCm's declares, and prints the uses that hipcc rejects.

Usage: rocm_names.py HEADER [CLANG_OPTION...] -- HIPCC [OPTION...]

Only declarations in HEADER's folder and below count. A macro or an enumerator must have ROCm's
value, a record its size, and a function must take ROCm's arguments, on the host or the device as
it does there, and give ROCm's result. Each line of output is a name, a tab and the details.
"""

import importlib
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CLANG = importlib.import_module("clang.cindex")
CLANG.Config.set_library_file("libclang-22.so.1")
Cursor = Any

NUMBER = re.compile(r"\(?-?(0[xX][0-9a-fA-F]+|[0-9.]+([eE][-+]?\d+)?)[uUlLfF]*\)?")
RECORDS = {"STRUCT_DECL", "UNION_DECL", "CLASS_DECL"}
FUNCTIONS = {"FUNCTION_DECL", "CXX_METHOD", "CONSTRUCTOR", "CONVERSION_FUNCTION"}
NAMED_ONLY = {"FUNCTION_TEMPLATE", "CLASS_TEMPLATE", "TYPE_ALIAS_TEMPLATE_DECL", "VAR_DECL"}
PREAMBLE = "template <class T> using Type = T;\n"


@dataclass(frozen=True)
class Use:
    name: str
    code: str


def macro(cursor: Cursor) -> Use:
    name, *body = (token.spelling for token in cursor.get_tokens())
    value = "".join(body)
    check = f"static_assert({name} == {value});" if NUMBER.fullmatch(value) else ""
    return Use(name, f"#ifdef {name}\n{check}\n#else\n#error no such macro\n#endif")


def spelt(ty: Any) -> str:
    """A type under a name that means the same in any scope."""
    return f"Type<{ty.get_canonical().spelling}>"


def has_default(parameter: Cursor) -> bool:
    is_array = "[" in parameter.type.spelling
    return not is_array and any(it.kind.is_expression() for it in parameter.get_children())


def expression(cursor: Cursor, scope: str, arguments: list[str]) -> str:
    """A call as a program writes it. The object of a member function is `self`."""
    kind, name = cursor.kind.name, cursor.spelling
    if kind == "CONSTRUCTOR":
        return f"(void)Type<{scope.removesuffix('::')}>({', '.join(arguments)})"
    if kind == "CONVERSION_FUNCTION":
        return f"static_cast<{spelt(cursor.result_type)}>(self)"
    operator = re.fullmatch(r"operator(\W+)", name)
    if operator and operator[1] not in ("()", "[]"):
        first, *rest = ["self"] * (kind == "CXX_METHOD") + arguments
        if operator[1] in ("++", "--") and rest:
            return f"{first}{operator[1]}"
        return f"{first} {operator[1]} {rest[0]}" if rest else f"{operator[1]}{first}"
    return f"{'self.' if kind == 'CXX_METHOD' else scope}{name}({', '.join(arguments)})"


def calls(cursor: Cursor, scope: str) -> Iterator[Use]:
    children = list(cursor.get_children())
    declared = [it for it in children if it.kind.name == "PARM_DECL"]
    parameters = [f"{spelt(it.type)} a{i}" for i, it in enumerate(declared)]
    arguments = [f"a{i}" for i in range(len(declared))]
    if cursor.kind.name in ("CXX_METHOD", "CONVERSION_FUNCTION"):
        qualifiers = re.findall(r"const|volatile", cursor.type.spelling.rpartition(")")[2])
        parameters.insert(0, " ".join([*qualifiers, scope.removesuffix("::"), "&self"]))
    required = sum(not has_default(it) for it in declared)
    attributes = {it.kind.name for it in children}
    sides = [it for it in ("host", "device") if f"CUDA{it.upper()}_ATTR" in attributes]
    for count in sorted({required, len(declared)}):
        call = expression(cursor, scope, arguments[:count])
        body = f"{call};"
        if cursor.kind.name != "CONSTRUCTOR" and not cursor.spelling.endswith(("=", "new")):
            body += f" static_assert(__is_same(decltype({call}), {spelt(cursor.result_type)}));"
        for side in sides or ["host"]:
            code = f"__attribute__(({side})) void use({', '.join(parameters)}) {{ {body} }}"
            yield Use(scope + cursor.spelling, code)


def uses(cursor: Cursor, scope: str) -> Iterator[Use]:
    kind, name = cursor.kind.name, scope + cursor.spelling
    is_member = cursor.access_specifier.name != "INVALID"
    is_unnamed = cursor.is_anonymous() or not cursor.spelling
    inner_scope = None
    if cursor.access_specifier.name in ("PRIVATE", "PROTECTED"):
        return
    if kind == "MACRO_DEFINITION":
        yield macro(cursor)
    elif kind == "NAMESPACE":
        inner_scope = scope if is_unnamed else f"{name}::"
    elif kind == "LINKAGE_SPEC":
        inner_scope = scope
    elif kind == "FRIEND_DECL":
        # Only the arguments find a friend that is defined in its class.
        friends = (it for it in cursor.get_children() if it.kind.name == "FUNCTION_DECL")
        yield from (use for it in friends if it.is_definition() for use in calls(it, ""))
    elif kind == "ENUM_DECL":
        inner_scope = f"{name}::" if cursor.is_scoped_enum() else scope
        if not is_unnamed:
            yield Use(name, f"using Used = {name};")
    elif kind == "ENUM_CONSTANT_DECL":
        yield Use(name, f"static_assert((long long){name} == {cursor.enum_value});")
    elif kind in RECORDS and is_unnamed:
        inner_scope = scope if cursor.is_anonymous_record_decl() else None
    elif kind in RECORDS and cursor.is_definition() and "<" not in cursor.displayname:
        inner_scope, size, align = f"{name}::", cursor.type.get_size(), cursor.type.get_align()
        yield Use(name, f"static_assert(sizeof({name}) == {size} && alignof({name}) == {align});")
    elif kind in RECORDS and "<" not in cursor.displayname:
        yield Use(name, f"using Used = {name};")
    elif kind in ("TYPEDEF_DECL", "TYPE_ALIAS_DECL"):
        yield Use(name, f"static_assert(__is_same({name}, {spelt(cursor.type)}));")
    elif kind == "FIELD_DECL" and not is_unnamed or kind == "VAR_DECL" and is_member:
        yield Use(name, f"using Used = decltype({name});")
    elif kind in FUNCTIONS and cursor.semantic_parent == cursor.lexical_parent:
        if not cursor.is_deleted_method() and cursor.get_num_template_arguments() <= 0:
            yield from calls(cursor, scope)
    elif kind in NAMED_ONLY and cursor.semantic_parent == cursor.lexical_parent:
        if not is_member and not cursor.spelling.startswith("operator"):
            yield Use(name, f"using ::{name};")
        elif cursor.spelling.isidentifier():
            owner = scope.removesuffix("::")
            yield Use(name, f"struct Used : {owner} {{ using {name}; }};")
    if inner_scope is not None:
        for child in cursor.get_children():
            yield from uses(child, inner_scope)


def declared_in(header: Path, options: list[str]) -> list[Use]:
    with_macros = CLANG.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
    unit = CLANG.Index.create().parse(str(header), options, options=with_macros)
    errors = [str(it) for it in unit.diagnostics if it.severity >= CLANG.Diagnostic.Error]
    if errors:
        sys.exit("\n".join(errors))
    own = (
        it
        for it in unit.cursor.get_children()
        if it.location.file and it.location.file.name.startswith(str(header.parent))
    )
    return list(dict.fromkeys(use for cursor in own for use in uses(cursor, "")))


def rejected(all_uses: list[Use], hipcc: list[str]) -> dict[int, str]:
    """The first error in each use. A use is a file of its own, as far as messages go."""
    source = PREAMBLE + "".join(
        f'namespace use{index} {{\n#line 1 "use{index}"\n{use.code}\n}}\n'
        for index, use in enumerate(all_uses)
    )
    quietly = ["-fsyntax-only", "-w", "-ferror-limit=0", "-fno-spell-checking", "-"]
    run = subprocess.run(hipcc + quietly, input=source, capture_output=True, text=True, check=False)
    errors: dict[int, str] = {}
    # An error inside a template of ours is followed by a note on the use.
    for message, notes in re.findall(
        r"(^.*error: .*)((?:\n(?!.*error: ).*)*)", run.stderr, re.MULTILINE
    ):
        place = re.search(r"^use(\d+):", message + notes, re.MULTILINE)
        if not place:
            sys.exit(message + notes)
        errors.setdefault(int(place[1]), message.partition("error: ")[2])
    if run.returncode != 0 and not errors:
        sys.exit(run.stderr)
    return errors


def main() -> None:
    split = sys.argv.index("--")
    all_uses = declared_in(Path(sys.argv[1]), sys.argv[2:split])
    if not all_uses:
        sys.exit("the header declares nothing")
    for index, message in rejected(all_uses, sys.argv[split + 1 :]).items():
        use = all_uses[index]
        print(use.name, message, " ".join(use.code.split()), sep="\t")


main()

//! How far apart two lanes' addresses can be, for two accesses in a block of one shape.
//!
//! It tries every pair of lanes of every warp. What a lane's position decides is a number there, and
//! each product of unknowns is any integer that the guards allow. Like the compiler, it takes the
//! arithmetic on unknowns not to overflow.

use super::guards::Guard;
use super::polynomial::{Atom, Monomial, Polynomial};
use super::sample::{Factors, Sample};
use super::values::Values;
use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;

/// An access but for its constant offset and size. Unrolled code has many of one form.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Form {
    pub address: Polynomial,
    pub guards: Vec<Guard>,
    /// The innermost loop around it.
    pub inside: Option<usize>,
}

/// Beyond any distance, and far from overflow.
const FAR: i64 = 1 << 48;
const ANY: RangeInclusive<i64> = -FAR..=FAR;

/// The numbers from `low` to `high` that leave `residue` when divided by `step`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Progression {
    step: i64,
    residue: i64,
    low: i64,
    high: i64,
}

impl Progression {
    fn new(base: i64, step: i64, range: RangeInclusive<i64>) -> Self {
        Self { step, residue: base.rem_euclid(step), low: *range.start(), high: *range.end() }
    }

    pub fn meets(&self, range: &RangeInclusive<i64>) -> bool {
        let (low, high) = (self.low.max(*range.start()), self.high.min(*range.end()));
        low + (self.residue - low).rem_euclid(self.step) <= high
    }
}

/// One access, by thread.
pub(super) struct Side {
    is_active: Vec<bool>,
    known: Vec<i32>,
    unknown: Factors,
    /// What the guards allow each of these unknowns to be.
    limits: BTreeMap<Monomial, Vec<RangeInclusive<i64>>>,
}

impl Side {
    pub fn new(values: &Values, sample: &mut Sample, form: &Form) -> Self {
        let mut split = |polynomial| {
            let mut unknown = sample.factors(values, polynomial);
            (unknown.remove(&Vec::new()).unwrap_or_default(), unknown)
        };
        let (known, unknown) = split(&form.address);
        let mut limits = BTreeMap::new();
        for (known, mut unknown) in form.guards.iter().flat_map(|it| &it.bounds).map(split) {
            let Some((product, factors)) = unknown.pop_first().filter(|_| unknown.is_empty())
            else {
                continue;
            };
            let ranges = limits.entry(product).or_insert_with(|| vec![ANY; known.len()]);
            for ((range, factor), known) in ranges.iter_mut().zip(factors).zip(known) {
                match factor {
                    1 => *range = both(range, &(-i64::from(known)..=FAR)),
                    -1 => *range = both(range, &(-FAR..=known.into())),
                    _ => {}
                }
            }
        }
        let mut is_active = vec![true; sample.threads];
        for guard in &form.guards {
            let Some(bits) = sample.of(values, guard.condition) else { continue };
            is_active
                .iter_mut()
                .zip(&*bits)
                .for_each(|(it, bit)| *it &= (*bit == 1) == guard.is_true);
        }
        Self { is_active, known, unknown, limits }
    }
}

fn both(first: &RangeInclusive<i64>, second: &RangeInclusive<i64>) -> RangeInclusive<i64> {
    *first.start().max(second.start())..=*first.end().min(second.end())
}

/// A product of unknowns, as it stands in the two accesses.
struct Term<'a> {
    factors: [Option<&'a Vec<i32>>; 2],
    limits: [Option<&'a Vec<RangeInclusive<i64>>>; 2],
    /// Whether both lanes have one value for it.
    is_common: bool,
    has_block_width: bool,
}

impl Term<'_> {
    fn factor(&self, side: usize, thread: usize) -> i32 {
        self.factors[side].map_or(0, |it| it[thread])
    }

    /// Whether it can neither part two lanes' addresses nor keep two lanes from being there.
    fn is_idle(&self) -> bool {
        let mut factors = (0..2).flat_map(|side| self.factors[side].into_iter().flatten());
        let cancels = match self.factors {
            [None, None] => true,
            [Some(first), Some(_)] => self.is_common && factors.all(|it| *it == first[0]),
            _ => false,
        };
        let is_pinned = |it: &RangeInclusive<i64>| *it.start() > -FAR && *it.end() < FAR;
        cancels
            && !(self.is_common
                && self.limits.iter().all(|it| it.is_some_and(|it| it.iter().any(is_pinned))))
    }
}

/// The first lane's address less the second's. Each pair of lanes that is tried costs `budget` one.
pub(super) fn between(
    sides: [&Side; 2],
    lanes: usize,
    is_common: impl Fn(Atom) -> bool,
    budget: &mut usize,
) -> Option<Vec<Progression>> {
    let products = sides.iter().flat_map(|it| it.unknown.keys().chain(it.limits.keys()));
    let terms: Vec<_> = (products.collect::<std::collections::BTreeSet<_>>().into_iter())
        .map(|product| {
            let is_common = product.iter().all(|it| is_common(*it));
            Term {
                factors: sides.map(|it| it.unknown.get(product)),
                limits: sides.map(|it| it.limits.get(product).filter(|_| is_common)),
                is_common,
                has_block_width: product.contains(&Atom::BlockWidth),
            }
        })
        .filter(|it| !it.is_idle())
        .collect();
    let has_limits = terms.iter().any(|it| it.limits.iter().any(Option::is_some));
    let (mut found, mut patterns) = (Vec::new(), HashSet::new());
    let threads = sides[0].known.len();
    for warp in (0..threads).step_by(lanes).map(|first| first..threads.min(first + lanes)) {
        if !has_limits && !patterns.insert(pattern(sides, &terms, warp.clone())) {
            continue;
        }
        let active = |side: usize| warp.clone().filter(move |it| sides[side].is_active[*it]);
        *budget = budget.checked_sub(active(0).count() * active(1).count())?;
        for first in active(0) {
            for second in active(1).filter(|it| *it != first) {
                let base = sides[0].known[first].wrapping_sub(sides[1].known[second]);
                add_distances(&mut found, base.into(), &terms, [first, second]);
            }
        }
        found.sort_unstable();
        found.dedup_by(|later, earlier| {
            let joins = (later.step, later.residue) == (earlier.step, earlier.residue)
                && later.low <= earlier.high;
            earlier.high = earlier.high.max(if joins { later.high } else { -FAR });
            joins
        });
    }
    Some(found)
}

/// Warps with one pattern have the same distances, but that a later one's block is wider.
fn pattern(sides: [&Side; 2], terms: &[Term], warp: std::ops::Range<usize>) -> Vec<i32> {
    let mut pattern = Vec::new();
    for (index, side) in sides.iter().enumerate() {
        for thread in warp.clone() {
            let offset = side.known[thread].wrapping_sub(sides[0].known[warp.start]);
            pattern.extend([side.is_active[thread].into(), offset]);
            pattern.extend(terms.iter().map(|term| {
                let origin = if term.is_common { term.factor(0, warp.start) } else { 0 };
                term.factor(index, thread).wrapping_sub(origin)
            }));
        }
    }
    pattern
}

fn add_distances(found: &mut Vec<Progression>, base: i64, terms: &[Term], threads: [usize; 2]) {
    let (mut step, mut count, mut range, mut are_widths) = (0, 0, ANY, true);
    for term in terms {
        let [first, second] = [0, 1].map(|side| i64::from(term.factor(side, threads[side])));
        let [own, other] =
            [0, 1].map(|side| term.limits[side].map_or(&ANY, |it| &it[threads[side]]));
        let allowed = both(own, other);
        if allowed.is_empty() {
            return;
        }
        let factor = if term.is_common { first - second } else { gcd(first, second) };
        if factor != 0 {
            let ends = [allowed.start(), allowed.end()]
                .map(|it| it.saturating_mul(factor).saturating_add(base).clamp(-FAR, FAR));
            range = ends[0].min(ends[1])..=ends[0].max(ends[1]);
            (step, count) = (gcd(step, factor), count + 1);
            are_widths &= term.has_block_width;
        }
    }
    let range = if count == 1 { range } else { ANY };
    if count == 0 {
        found.push(Progression::new(base, 1, base..=base));
    } else if are_widths {
        // The block is wider than either thread's index.
        let least = step * (threads[0].max(threads[1]) as i64 + 1);
        let parts = [-FAR..=base - least, base..=base, base + least..=FAR];
        found.extend(parts.map(|it| Progression::new(base, step, both(&it, &range))));
    } else {
        found.push(Progression::new(base, step, range));
    }
}

fn gcd(first: i64, second: i64) -> i64 {
    if second == 0 { first.abs() } else { gcd(second, first % second) }
}

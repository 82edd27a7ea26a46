//! Spreads a graph over a few in-order queues, called lanes.

use smallvec::SmallVec;

/// Beyond this, independent nodes share lanes. Devices run few queues at once.
pub const MAX_LANES: usize = 8;

/// For each lane, how many of the graph's nodes lie up to the last one there that is known done.
type Reach = [usize; MAX_LANES];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Placement {
    pub lane: usize,
    /// Nodes of other lanes, whose order nothing else gives.
    pub waits: SmallVec<[usize; 2]>,
    /// Whether another lane waits for this node.
    pub is_awaited: bool,
}

fn join(first: Reach, second: &Reach) -> Reach {
    std::array::from_fn(|lane| first[lane].max(second[lane]))
}

/// Each item lists a node's dependencies, which come before it, in ascending order.
pub fn schedule<'a>(nodes: impl ExactSizeIterator<Item = &'a [usize]>) -> Vec<Placement> {
    let mut placements: Vec<Placement> = Vec::with_capacity(nodes.len());
    let mut reaches: Vec<Reach> = Vec::with_capacity(nodes.len());
    let mut lanes = [Reach::default(); MAX_LANES];
    for (node, dependencies) in nodes.enumerate() {
        let needed = dependencies.iter().fold(Reach::default(), |all, &it| join(all, &reaches[it]));
        // A lane whose last node must come first anyway adds no false dependency.
        let is_behind = |&lane: &usize| lanes[lane][lane] <= needed[lane];
        let direct = dependencies.iter().map(|&it| placements[it].lane).filter(is_behind).min();
        let least_recent = || (0..MAX_LANES).min_by_key(|&lane| lanes[lane][lane]).unwrap_or(0);
        let lane = direct.or_else(|| (0..MAX_LANES).find(is_behind)).unwrap_or_else(least_recent);
        let mut waits = SmallVec::new();
        for &dependency in dependencies.iter().rev() {
            if lanes[lane][placements[dependency].lane] <= dependency {
                waits.push(dependency);
                placements[dependency].is_awaited = true;
                lanes[lane] = join(lanes[lane], &reaches[dependency]);
            }
        }
        lanes[lane][lane] = node + 1;
        reaches.push(lanes[lane]);
        placements.push(Placement { lane, waits, is_awaited: false });
    }
    placements
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lanes(nodes: &[&[usize]]) -> Vec<usize> {
        schedule(nodes.iter().copied()).iter().map(|it| it.lane).collect()
    }

    #[test]
    fn a_chain_takes_one_lane_and_no_wait() {
        let nodes: [&[usize]; _] = [&[], &[0], &[0, 1], &[2]];
        assert!(schedule(nodes.into_iter()).iter().all(|it| *it == Placement::default()));
    }

    #[test]
    fn branches_take_lanes_of_their_own_and_give_them_back() {
        let diamonds: [&[usize]; _] = [&[], &[0], &[0], &[1, 2], &[3], &[3], &[4, 5]];
        assert_eq!(lanes(&diamonds), [0, 0, 1, 0, 0, 1, 0]);
        assert_eq!(lanes(&[&[][..]; 10]), [0, 1, 2, 3, 4, 5, 6, 7, 0, 1]);
    }
}

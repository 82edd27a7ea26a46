//! Makes a warp of 64 lanes out of two of the device's warps of 32, its halves.
//!
//! The halves meet by numbered messages in shared memory. A hardware barrier for each pair would
//! do the same, but a block has only 16, and the largest block needs one more for `__syncthreads`.

use crate::block_shapes::MAX_BLOCK_THREADS;
use crate::ir::{
    AtomicOp, Builder, Global, Instruction, Intrinsic, Layout, Module, Op, Ordering, Rewrite,
    Scope, Shuffle, Type, Value, Warp,
};

const HALF: Warp = Warp::Narrow;
/// A half writes its two places in turn, since it can be one message ahead of its partner. Each has
/// the message's number above 32 bits of content.
const MAILBOX_BYTES: u64 = 16;

/// Every lane must come to each warp operation. Afterwards the module's warps are the halves.
pub(crate) fn run(module: &mut Module, max_threads: Option<u32>) {
    let threads =
        u64::from(max_threads.unwrap_or(u32::MAX).min(MAX_BLOCK_THREADS).next_multiple_of(64));
    let mut shared =
        |size| Value::Global(module.add_global(Global::Shared(Layout { size, align: 16 })));
    let (mailboxes, slots) = (shared(threads / 32 * MAILBOX_BYTES), shared(threads * 4));
    let has_messages = module.instructions().any(crosses_halves);
    let messages = module.kernel_mut().prepend(|b| {
        let messages = b.allocate(Type::I32.layout());
        if has_messages {
            // An earlier block has left its last messages there.
            let (thread, _) = b.flat_thread();
            for number in [0u32, 1] {
                let place = place(b, mailboxes, thread, number.into());
                b.store(place, 0u64);
            }
            b.intrinsic(Intrinsic::Barrier, &[]);
        }
        messages
    });
    let pairs = Pairs { mailboxes, slots, messages };
    module.rewrite(|b, instruction| pairs.lower(b, instruction));
    module.kernel_mut().promote(&[(messages, 0u32.into())]);
    module.warp = HALF;
}

fn crosses_halves(instruction: &Instruction) -> bool {
    let Some(intrinsic) = instruction.intrinsic().filter(|it| it.is_warp_operation()) else {
        return false;
    };
    let is_at_most = |index: usize, most: u32| {
        instruction.operands[index].bits().is_some_and(|it| it <= most.into())
    };
    match intrinsic.shuffle() {
        Some(Shuffle::Xor) => !is_at_most(2, HALF.lanes() - 1),
        Some(_) => !is_at_most(3, HALF.lanes()),
        None => true,
    }
}

fn place(b: &mut Builder, mailboxes: Value, thread: Value, number: Value) -> Value {
    let (half, turn) = (b.udiv(thread, HALF.lanes()), b.and(number, 1u32));
    let mailbox = b.element(mailboxes, half, MAILBOX_BYTES);
    b.element(mailbox, turn, 8u64)
}

struct Pairs {
    mailboxes: Value,
    /// A word for each thread.
    slots: Value,
    /// The private count of messages so far.
    messages: Value,
}

impl Pairs {
    fn lower(&self, b: &mut Builder, instruction: &Instruction) -> Rewrite {
        let lane = |b: &mut Builder| {
            let (thread, _) = b.flat_thread();
            b.urem(thread, Warp::Wide.lanes())
        };
        Rewrite::Replace(match (instruction.intrinsic(), &instruction.operands[..]) {
            (Some(Intrinsic::Lane), _) => lane(b),
            (Some(Intrinsic::WarpBarrier), _) => {
                self.meet(b);
                return Rewrite::Remove;
            }
            (Some(Intrinsic::Ballot), &[mask, predicate]) => {
                let (own, lane) =
                    (b.query(Intrinsic::Ballot, &[HALF.all_lanes(), predicate]), lane(b));
                let other = self.swap(b, own, [Ordering::Relaxed; 2]);
                let is_low = b.ult(lane, HALF.lanes());
                let [low, high] = [b.select(is_low, own, other), b.select(is_low, other, own)]
                    .map(|it| b.resize(it, Type::I64));
                let (high, mask) = (b.shl(high, 32u64), b.mask_or_all(mask));
                let votes = b.or(low, high);
                b.and(votes, mask)
            }
            (Some(intrinsic), &[_, value, operand, width])
                if let Some(kind) = intrinsic.shuffle() =>
            {
                let lane = lane(b);
                let source = b.shuffle_source(Warp::Wide, kind, lane, operand, width);
                if crosses_halves(instruction) {
                    let meet = |b: &mut Builder| self.meet(b);
                    b.exchange(self.slots, value, meet, |b, thread| {
                        b.slot_of_lane(Warp::Wide, self.slots, thread, source)
                    })
                } else {
                    b.query(
                        Intrinsic::ShuffleIndex,
                        &[HALF.all_lanes(), value, source, HALF.lanes().into()],
                    )
                }
            }
            _ => return Rewrite::Keep,
        })
    }

    /// Afterwards each lane sees what all 64 did before.
    fn meet(&self, b: &mut Builder) {
        b.intrinsic(Intrinsic::WarpBarrier, &[HALF.all_lanes()]);
        self.swap(b, 0u32.into(), [Ordering::Release, Ordering::Acquire]);
    }

    /// Sends a word that the half's lanes have just agreed on, and gives the partner's, or 0 if the
    /// block ends before it.
    fn swap(&self, b: &mut Builder, word: Value, [sending, receiving]: [Ordering; 2]) -> Value {
        let ((thread, threads), count) = (b.flat_thread(), b.load(Type::I32, self.messages));
        let (number, partner) = (b.add(count, 1u32), b.xor(thread, HALF.lanes()));
        b.store(self.messages, number);
        let first = b.and(partner, !(HALF.lanes() - 1));
        let has_partner = b.ult(first, threads);
        let talk = |b: &mut Builder| {
            let [own, other] = [thread, partner].map(|it| place(b, self.mailboxes, it, number));
            let [high, low] = [number, word].map(|it| b.resize(it, Type::I64));
            let high = b.shl(high, 32u64);
            let message = b.or(high, low);
            let atomic = |op, ordering| Op::Atomic { op, ordering, scope: Scope::Block };
            b.emit(atomic(AtomicOp::Store, sending), &[own, message], None);
            let [answer] = b.repeat([message], |b, _| {
                let answer = b.value(atomic(AtomicOp::Load, receiving), &[other], Type::I64);
                let difference = b.xor(answer, high);
                ([answer], b.ult(u64::from(u32::MAX), difference))
            });
            b.resize(answer, Type::I32)
        };
        b.choose(has_partner, talk, |_| 0u32.into())
    }
}

//! Small kernels, each of which shows one thing. All start with an `out` pointer.

use spirv_passes::ir::*;

pub fn kernel(build: impl FnOnce(&mut Module, &mut Builder, Value)) -> Module {
    let mut module = Module::default();
    let mut function = Function::new("kernel", None);
    function.is_kernel = true;
    module.add_function(function.clone());
    let out = function.add_parameter(Type::Ptr).id.into();
    let mut b = Builder::new(&mut function, BlockId::ENTRY);
    build(&mut module, &mut b, out);
    b.terminate(Terminator::Return(None));
    module.functions[0] = function;
    module
}

/// A function from a word to a word.
fn helper(module: &mut Module, build: impl FnOnce(&mut Builder, Value) -> Value) -> FunctionId {
    let mut function = Function::new("helper", Some(Type::I32));
    let argument = function.add_parameter(Type::I32).id.into();
    let mut b = Builder::new(&mut function, BlockId::ENTRY);
    let result = build(&mut b, argument);
    b.terminate(Terminator::Return(Some(result)));
    module.add_function(function)
}

pub fn parameter(b: &mut Builder, ty: Type) -> Value {
    b.function.add_parameter(ty).id.into()
}

fn by_value(b: &mut Builder, size: u64) -> Value {
    let parameter = b.function.add_parameter(Type::Ptr);
    parameter.by_value = Some(Layout { size, align: 8 });
    parameter.id.into()
}

pub fn thread(b: &mut Builder) -> Value {
    b.query(Intrinsic::ThreadIndex, &[0u32.into()])
}

pub fn shared(module: &mut Module) -> Value {
    Value::Global(module.add_global(Global::Shared(Layout { size: 256, align: 4 })))
}

fn shuffle_down(b: &mut Builder, value: Value) -> Value {
    b.query(Intrinsic::ShuffleDown, &[0u32.into(), value, 1u32.into(), 32u32.into()])
}

pub fn dead_code() -> Module {
    kernel(|_, b, out| {
        let (unused, value) = (thread(b), b.load(Type::I32, out));
        b.add(unused, 1u32);
        let impossible = b.eq(value, 7u32);
        b.leave_when(impossible, Terminator::Unreachable);
        b.store(out, value);
    })
}

pub fn flag() -> Module {
    kernel(|_, b, out| {
        let flag = parameter(b, Type::Bool);
        b.when(flag, |b| b.store(out, 1u32));
    })
}

/// Writes the first struct, and reads a pointer out of the second.
pub fn structs(size: u64) -> Module {
    kernel(|_, b, out| {
        let (written, read) = (by_value(b, 16), by_value(b, size));
        parameter(b, Type::I16);
        let (place, inner) = (b.offset(written, 4u64), b.load(Type::Ptr, read));
        b.store(place, 5u32);
        let value = b.load(Type::I64, written);
        b.store(inner, value);
        b.store(out, 0u32);
    })
}

pub fn restrict_across_barrier() -> Module {
    kernel(|_, b, out| {
        let input = parameter(b, Type::Ptr);
        b.function.parameters.iter_mut().for_each(|it| it.no_alias = true);
        let value = b.load(Type::I32, input);
        b.intrinsic(Intrinsic::Barrier, &[]);
        b.store(out, value);
    })
}

pub fn factorial() -> Module {
    kernel(|module, b, out| {
        let factorial = helper(module, |b, n| {
            let is_zero = b.eq(n, 0u32);
            b.leave_when(is_zero, Terminator::Return(Some(1u32.into())));
            let smaller = b.sub(n, 1u32);
            let rest = b.value(Op::Call(FunctionId(1)), &[smaller], Type::I32);
            b.mul(n, rest)
        });
        let result = b.value(Op::Call(factorial), &[5u32.into()], Type::I32);
        b.store(out, result);
    })
}

pub fn shuffle_in_helper() -> Module {
    kernel(|module, b, out| {
        let (helper, own) = (helper(module, shuffle_down), thread(b));
        let taken = b.value(Op::Call(helper), &[own], Type::I32);
        b.store(out, taken);
    })
}

pub fn votes() -> Module {
    kernel(|_, b, out| {
        let own = thread(b);
        let count = b.query(Intrinsic::BarrierCount, &[own]);
        let votes = b.query(Intrinsic::Ballot, &[0xffffu32.into(), count]);
        b.store(out, votes);
    })
}

pub fn divergent_shuffle() -> Module {
    kernel(|_, b, out| {
        let own = thread(b);
        let is_low = b.ult(own, 16u32);
        b.when(is_low, |b| {
            let taken = shuffle_down(b, own);
            b.store(out, taken);
        });
        b.intrinsic(Intrinsic::Barrier, &[]);
    })
}

pub fn barrier_after_return() -> Module {
    kernel(|module, b, out| {
        let (tile, own) = (shared(module), thread(b));
        let is_outside = b.ule(48u32, own);
        b.leave_when(is_outside, Terminator::Return(None));
        let value = b.load(Type::I32, out);
        b.store(tile, value);
        b.intrinsic(Intrinsic::Barrier, &[]);
        b.store(out, value);
    })
}

pub fn barrier_in_loop() -> Module {
    kernel(|_, b, _| {
        let rounds = parameter(b, Type::I32);
        b.count_to(rounds, |b, _| _ = b.intrinsic(Intrinsic::Barrier, &[]));
    })
}

/// Threads may disagree about the flag, if another block sets it.
pub fn barrier_behind_a_flag() -> Module {
    kernel(|_, b, out| {
        let flag = b.load(Type::I32, out);
        let is_clear = b.eq(flag, 0u32);
        b.when(is_clear, |b| _ = b.intrinsic(Intrinsic::Barrier, &[]));
    })
}

/// `tile[threadIdx.x - 1]`.
pub fn left_neighbour() -> Module {
    kernel(|module, b, out| {
        let (tile, own) = (shared(module), thread(b));
        let left = b.sub(own, 1u32);
        let index = b.resize(left, Type::I64);
        let bytes = b.mul(index, 4u64);
        let place = b.offset(tile, bytes);
        let value = b.load(Type::I32, place);
        b.store(out, value);
    })
}

/// `out[threadIdx.x % 32] = 1`.
pub fn masked_index() -> Module {
    kernel(|_, b, out| {
        let own = thread(b);
        let lane = b.and(own, 31u32);
        let index = b.resize(lane, Type::I64);
        let place = b.offset(out, index);
        b.store(place, Value::constant(Type::I8, 1));
    })
}

/// A loop in which each of ten sums takes the carry of the one before.
pub fn carries() -> Module {
    kernel(|_, b, out| {
        let (digit, rounds) = (b.load(Type::I64, out), thread(b));
        b.count_to(rounds, |b, _| {
            let last = (0..10).fold(digit, |sum, _| {
                let carry = b.lshr(sum, 26u64);
                b.add(carry, digit)
            });
            b.store(out, last);
        });
    })
}

/// Loads that many values, and stores one after each of as many barriers.
pub fn values_across_barriers(count: u64) -> Module {
    kernel(|_, b, out| {
        let places: Vec<_> = (0..count).map(|index| b.offset(out, 4 * index)).collect();
        let values: Vec<_> = places.iter().map(|it| b.load(Type::I32, *it)).collect();
        let is_clear = b.eq(values[0], 0u32);
        b.when(is_clear, |b| {
            for value in values {
                b.intrinsic(Intrinsic::Barrier, &[]);
                b.store(out, value);
            }
        });
    })
}

/// A lock when it always expects 0, and a lock-free update when it expects what it last saw.
pub fn compare_exchange_loop(is_lock: bool) -> Module {
    kernel(|_, b, out| {
        b.repeat([0u32.into()], |b, [last]| {
            let (expected, new) = (if is_lock { 0u32.into() } else { last }, b.add(last, 1u32));
            let seen = b.atomic(AtomicOp::CompareExchange, Scope::Device, &[out, expected, new]);
            ([seen], b.ne(seen, expected))
        });
    })
}

/// Every thread takes a lock, and gives it back.
pub fn critical_section() -> Module {
    kernel(|_, b, out| {
        b.repeat([], |b, []| {
            let seen = b.atomic(AtomicOp::Exchange, Scope::Device, &[out, 1u32.into()]);
            ([], b.ne(seen, 0u32))
        });
        b.atomic(AtomicOp::Exchange, Scope::Device, &[out, 0u32.into()]);
    })
}

/// A warp polls until each of its lanes has seen a flag, and the block then meets.
pub fn look_back(warp: Warp) -> Module {
    kernel(|module, b, out| {
        module.warp = warp;
        b.repeat([], |b, []| {
            let seen = b.atomic(AtomicOp::Or, Scope::Device, &[out, 0u32.into()]);
            let votes = b.query(Intrinsic::Ballot, &[warp.all_lanes(), seen]);
            ([], b.ne(votes, warp.all_lanes()))
        });
        b.intrinsic(Intrinsic::Barrier, &[]);
    })
}

pub fn wide_ballot() -> Module {
    kernel(|module, b, out| {
        module.warp = Warp::Wide;
        let own = thread(b);
        let votes = b.query(Intrinsic::Ballot, &[Warp::Wide.no_mask(), own]);
        b.store(out, votes);
    })
}

pub fn volatile_store() -> Module {
    kernel(|module, b, _| {
        let (tile, own) = (shared(module), thread(b));
        b.emit(Op::Store { align: 4, volatile: true }, &[tile, own], None);
    })
}

/// Stores the thread's own element, and loads the word after it, with no barrier.
pub fn neighbour(element_bytes: u64) -> Module {
    kernel(|module, b, out| {
        let (tile, own) = (shared(module), thread(b));
        let index = b.resize(own, Type::I64);
        let offset = b.mul(index, element_bytes);
        let element = b.offset(tile, offset);
        b.store(element, own);
        let next = b.offset(element, 4u64);
        let value = b.load(Type::I32, next);
        b.store(out, value);
    })
}

pub fn either_memory() -> Module {
    kernel(|module, b, out| {
        let (tile, own) = (shared(module), thread(b));
        let is_first = b.eq(own, 0u32);
        let pointer = b.select(is_first, tile, out);
        let space = b.query(Intrinsic::AddressSpace, &[pointer]);
        b.store(pointer, space);
    })
}

pub fn trap() -> Module {
    kernel(|_, b, out| {
        let own = thread(b);
        let fails = b.eq(own, 3u32);
        b.when(fails, |b| _ = b.intrinsic(Intrinsic::Trap, &[Intrinsic::FAULT_ASSERT.into()]));
        b.store(out, own);
    })
}

pub fn copy_and_fill() -> Module {
    kernel(|_, b, out| {
        let (input, bytes) = (parameter(b, Type::Ptr), parameter(b, Type::I64));
        b.intrinsic(Intrinsic::Copy, &[out, input, 22u64.into(), 16u32.into()]);
        b.intrinsic(Intrinsic::Fill, &[out, Value::constant(Type::I8, 7), bytes, 1u32.into()]);
    })
}

pub fn variables() -> Module {
    kernel(|module, b, _| {
        let [counter, table] =
            [0, 1].map(|index| Value::Global(module.add_global(Global::Variable(index))));
        let helper = helper(module, |b, value| {
            let entry = b.load(Type::I32, table);
            b.add(value, entry)
        });
        let own = thread(b);
        let sum = b.value(Op::Call(helper), &[own], Type::I32);
        b.store(counter, sum);
    })
}

pub fn table_lookup() -> Module {
    kernel(|module, b, out| {
        let (table, own) = (Value::Global(module.add_global(Global::Variable(1))), thread(b));
        let place = b.offset(table, own);
        let entry = b.load(Type::I8, place);
        b.store(out, entry);
    })
}

pub fn dynamic_shared() -> Module {
    kernel(|module, b, out| {
        let value = b.load(Type::F64, Value::Global(module.add_global(Global::DynamicShared)));
        b.store(out, value);
    })
}

pub fn clock_and_heap() -> Module {
    kernel(|_, b, _| {
        let (heap, time) = (b.query(Intrinsic::Heap, &[]), b.query(Intrinsic::Clock, &[]));
        b.store(heap, time);
    })
}

pub fn half_fma() -> Module {
    kernel(|_, b, out| {
        let pair = b.load(Type::I32, out);
        let result = b.query(Intrinsic::Half2Fma, &[pair; 3]);
        b.store(out, result);
    })
}

pub fn half_to_int() -> Module {
    kernel(|_, b, out| {
        let half = b.load(Type::I16, out);
        let float = b.query(Intrinsic::HalfToFloat, &[half]);
        let integer = b.convert(Conversion::FloatToSigned, float, Type::I32);
        b.store(out, integer);
    })
}

/// `z - x * x`, which may fuse, and then `+ z`, which may not.
pub fn multiply_add() -> Module {
    kernel(|_, b, out| {
        let (x, z) = (parameter(b, Type::F32), parameter(b, Type::F32));
        let product = b.value(Op::Float { op: FloatOp::Mul, contract: true }, &[x, x], Type::F32);
        let difference =
            b.value(Op::Float { op: FloatOp::Sub, contract: true }, &[z, product], Type::F32);
        let sum = b.float(FloatOp::Add, difference, z);
        b.store(out, sum);
    })
}

/// Float `erf`, and double `cosh` and `pown`.
pub fn loose_functions() -> Module {
    kernel(|_, b, out| {
        let [single, double, n] = [Type::F32, Type::F64, Type::I32].map(|ty| parameter(b, ty));
        let (erf, cosh) = (b.math(MathOp::erf, &[single]), b.math(MathOp::cosh, &[double]));
        let (power, next) = (b.math(MathOp::pown, &[cosh, n]), b.offset(out, 8u64));
        b.store(out, erf);
        b.store(next, power);
    })
}

/// `x + sqrt(y)`, both from memory.
pub fn root_and_load() -> Module {
    kernel(|_, b, out| {
        let next = b.offset(out, 4u64);
        let (x, y) = (b.load(Type::F32, out), b.load(Type::F32, next));
        let root = b.math(MathOp::sqrt, &[y]);
        let sum = b.value(Op::Float { op: FloatOp::Add, contract: true }, &[x, root], Type::F32);
        b.store(out, sum);
    })
}

pub fn call_after_atomic() -> Module {
    kernel(|module, b, out| {
        let doubles = helper(module, |b, value| b.add(value, value));
        module[doubles].no_inline = true;
        let old = b.atomic(AtomicOp::Add, Scope::Device, &[out, 1u32.into()]);
        let result = b.value(Op::Call(doubles), &[old], Type::I32);
        b.store(out, result);
    })
}

pub fn float_atomic() -> Module {
    kernel(|_, b, out| {
        let value = parameter(b, Type::F32);
        b.atomic(AtomicOp::FAdd, Scope::Device, &[out, value]);
    })
}

/// Counts in shared memory, and widens one index under a condition and again after it.
pub fn count_twice() -> Module {
    kernel(|module, b, out| {
        let (counter, own) = (shared(module), thread(b));
        let count = |b: &mut Builder| {
            let old = b.atomic(AtomicOp::Add, Scope::Device, &[counter, 1u32.into()]);
            let index = b.convert(Conversion::SignExtend, own, Type::I64);
            let offset = b.shl(index, 2u64);
            let place = b.offset(out, offset);
            b.store(place, old);
        };
        let is_first = b.eq(own, 0u32);
        b.when(is_first, count);
        count(b);
    })
}

/// `out[i] = 2 * input[i]`, on four floats at once.
pub fn scale() -> Module {
    kernel(|_, b, out| {
        let (input, own) = (parameter(b, Type::Ptr), thread(b));
        b.function.parameters[1].no_alias = true;
        let index = b.convert(Conversion::SignExtend, own, Type::I64);
        let offset = b.value(
            Op::Int { op: IntOp::Mul, no_signed_wrap: true },
            &[index, 16u64.into()],
            Type::I64,
        );
        let (from, to, ty) =
            (b.offset(input, offset), b.offset(out, offset), Type::Vector(Element::F32, 4));
        let vector = b.load(ty, from);
        let lanes = [0, 1, 2, 3].map(|lane| {
            let value = b.value(Op::Extract(lane), &[vector], Type::F32);
            b.value(Op::Float { op: FloatOp::Add, contract: true }, &[value, value], Type::F32)
        });
        let vector = b.value(Op::Construct, &lanes, ty);
        b.store(to, vector);
    })
}

fn matrix(name: &str) -> matrix::Matrix {
    matrix::Matrix::from_name(&format!("__rosehip_matrix_{name}")).unwrap()
}

/// Adds the same A × B to C so many times.
pub fn product(fragments: &str, times: usize) -> Module {
    let matrix = matrix(&format!("product_{fragments}"));
    kernel(|module, b, out| {
        module.warp = Warp::try_from(1 << matrix.fragments()[0].lanes.len()).unwrap();
        let mut words: Vec<_> = matrix.operands().into_iter().map(|it| parameter(b, it)).collect();
        let first_sum = words.len() - matrix.result_words();
        for _ in 0..times {
            let sums = b.emit(Op::Matrix(Box::new(matrix.clone())), &words, matrix.result());
            words.splice(first_sum.., b.scalars(sums.unwrap()));
        }
        words[first_sum..].iter().for_each(|it| b.store(out, *it));
    })
}

/// Loads 16 × 16 halves from shared memory. The stride is an argument unless it is given.
pub fn tiles(stride: Option<u32>) -> Module {
    let matrix = matrix("load_f16_bcnop_aqd");
    kernel(|module, b, out| {
        let stride = stride.map_or_else(|| parameter(b, Type::I32), Value::from);
        let (start, ty) = (b.offset(shared(module), 32u64), matrix.result());
        let words = b.emit(Op::Matrix(Box::new(matrix)), &[start, stride], ty);
        b.store(out, words.unwrap());
    })
}

pub fn all() -> Vec<Module> {
    vec![
        dead_code(),
        carries(),
        count_twice(),
        flag(),
        root_and_load(),
        call_after_atomic(),
        structs(8),
        structs(4096),
        restrict_across_barrier(),
        factorial(),
        shuffle_in_helper(),
        votes(),
        divergent_shuffle(),
        barrier_after_return(),
        barrier_in_loop(),
        compare_exchange_loop(true),
        compare_exchange_loop(false),
        volatile_store(),
        critical_section(),
        look_back(Warp::Narrow),
        look_back(Warp::Wide),
        wide_ballot(),
        either_memory(),
        trap(),
        copy_and_fill(),
        variables(),
        dynamic_shared(),
        clock_and_heap(),
        half_fma(),
        table_lookup(),
        half_to_int(),
        loose_functions(),
        left_neighbour(),
        masked_index(),
        values_across_barriers(3),
        multiply_add(),
        float_atomic(),
        scale(),
        tiles(None),
        product("f16_abcdX_pqrs_f16_ghijX_pqrs_f16_ghija_bcd", 1),
        product("f64_abcdtu__f64_ghijtu__f64_ghijab_cd", 2),
    ]
}

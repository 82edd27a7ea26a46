//! Keeps the shadows in step with copies and fills.
//!
//! For the race checker each side of one is a launch, of a kernel that only claims to touch it.

use super::launches::Launches;
use super::own_memory::Writer;
use super::ranges::Ranges;
use super::shadows::Shadows;
use crate::core::program::{Launch, Module};
use crate::core::side_table::SideTable;
use crate::core::{AnyStream, Command, Device, Fill, Phase, Result, Runtime, Stream, Transfer};
use crate::hal::{Extent, Pattern, Pitched};
use once_cell::sync::OnceCell;
use spirv_passes::check::Checks;
use spirv_passes::ir::{self, BlockId, Builder, Function, Intrinsic, MathOp, Terminator, Type};
use spirv_passes::{CodeObject, Kernel, Record, Shape};
use std::sync::Arc;

/// What one thread touches.
const PIECE_BYTES: u64 = 64;
const BLOCK_THREADS: u32 = 256;

/// The kernels, in their order.
#[derive(Clone, Copy)]
enum Role {
    Source,
    Destination,
    Fill,
}

/// Their names, which reports show, and whether they write.
const KERNELS: [(&str, bool); 3] =
    [("a copy from there", false), ("a copy to there", true), ("a fill", true)];

/// It takes the address, the pitches, the width and height, and the number of pieces.
fn kernel((name, writes): (&str, bool)) -> Function {
    let mut function = Function { is_kernel: true, ..Function::new(name, None) };
    let start = function.add_parameter(Type::Ptr).id.into();
    let [row_pitch, slice_pitch, width, height, pieces] =
        [Type::I64; 5].map(|ty| ir::Value::from(function.add_parameter(ty).id));
    let b = &mut Builder::new(&mut function, BlockId::ENTRY);
    let [block, thread] = [Intrinsic::BlockIndex, Intrinsic::ThreadIndex].map(|it| {
        let index = b.query(it, &[0u32.into()]);
        b.resize(index, Type::I64)
    });
    let piece = b.compute(block * u64::from(BLOCK_THREADS) + thread);
    let is_inside = b.ult(piece, pieces);
    b.when(is_inside, |b| {
        let in_row = b.compute((width + (PIECE_BYTES - 1)) / PIECE_BYTES);
        let (column, row) = (b.compute(piece % in_row * PIECE_BYTES), b.udiv(piece, in_row));
        let offset = b.compute(row / height * slice_pitch + row % height * row_pitch + column);
        let (address, left) = (b.offset(start, offset), b.sub(width, column));
        let bytes = b.math(MathOp::u_min, &[left, PIECE_BYTES.into()]);
        b.intrinsic(Intrinsic::Touch, &[address, bytes, u32::from(writes).into()]);
    });
    b.terminate(Terminator::Return(None));
    function
}

fn module(runtime: &Runtime) -> &'static Arc<Module> {
    static MODULES: SideTable<OnceCell<Arc<Module>>> = SideTable::new();
    MODULES.of(&runtime.key).get_or_init(|| {
        let module = ir::Module { functions: KERNELS.map(kernel).into(), ..ir::Module::default() };
        let arguments = vec![Type::I64.layout(); 6];
        let describe = |(name, _): (&str, _)| Kernel {
            name: name.into(),
            arguments: arguments.clone(),
            ..Kernel::default()
        };
        let record = Record { kernels: KERNELS.map(describe).into(), ..Record::default() };
        let object = CodeObject::write(&module, &record, &[]).and_then(|it| CodeObject::parse(&it));
        let checks = Checks { races: true, ..Checks::default() };
        Module::load(runtime, object.expect("its kernels are valid").checked(checks))
    })
}

fn touch(stream: &Stream, role: Role, at: Pitched, extent: Extent) -> Result<()> {
    let device = stream.device;
    let ranges = Ranges::of(device).lock();
    let cells = ranges.containing(at.address).and_then(|it| it.shadows.as_ref()?.cells());
    drop(ranges);
    if cells.is_none() {
        return Ok(());
    }
    let pieces = extent.width.div_ceil(PIECE_BYTES) * extent.height * extent.depth;
    let grid = [pieces.div_ceil(BLOCK_THREADS.into()) as u32, 1, 1];
    let shape = Shape::new(grid, [BLOCK_THREADS, 1, 1], 0);
    let function = module(device.runtime).function(KERNELS[role as usize].0).expect("it is listed");
    let arguments = [at.address, at.row_pitch, at.slice_pitch, extent.width, extent.height, pieces];
    let launch =
        Launch::with_packed_arguments(function, device, shape, bytemuck::bytes_of(&arguments))?;
    stream.execute(&Command::Launch(launch))
}

/// Whether another of the program's streams can run beside what the stream gets next.
fn may_race(stream: &Stream, waits: bool) -> Result<bool> {
    let device = stream.device;
    // Its kernels cannot be built once the process is exiting.
    if !device.runtime.settings.checks.races || Phase::Closing.is_reached() {
        return Ok(false);
    }
    let uploads = device.upload_stream()?.id();
    let is_other = |it: &Arc<dyn AnyStream>| ![stream.id(), uploads].contains(&it.id());
    Ok(stream.id() != uploads
        && device.streams().list().iter().any(is_other)
        && !(waits && Launches::of(device).lock().unordered(stream).is_empty()))
}

/// The bytes that say whether these have been written, with the device whose checker has them.
fn written(runtime: &Runtime, at: Pitched) -> Option<(&'static Device, Pitched)> {
    runtime.settings.checks.init.then_some(())?;
    let device = runtime.allocations().find(at.address)?.device.checking_device()?;
    let ranges = Ranges::of(device).lock();
    let range = ranges.containing(at.address)?;
    let address = range.shadows.as_ref().and_then(Shadows::written)? + (at.address - range.start);
    Some((device, Pitched { address, ..at }))
}

fn mark_written(
    stream: &Stream,
    (device, to): (&'static Device, Pitched),
    extent: Extent,
) -> Result<()> {
    Writer(device).fill(Fill { to, pattern: Pattern::byte(1), extent }, Some(stream))
}

pub(super) fn note_copy(stream: &Stream, transfer: Transfer, waits: bool) -> Result<()> {
    let Transfer { to, from, extent } = transfer;
    if may_race(stream, waits)? {
        touch(stream, Role::Source, from, extent)?;
        touch(stream, Role::Destination, to, extent)?;
    }
    match [to, from].map(|it| written(stream.device.runtime, it)) {
        [Some((device, to)), Some((source, from))] if device == source && !transfer.overlaps() => {
            Writer(device).copy(Transfer { to, from, extent }, stream)
        }
        [Some(to), _] => mark_written(stream, to, extent),
        [None, _] => Ok(()),
    }
}

pub(super) fn note_fill(stream: &Stream, Fill { to, extent, .. }: Fill) -> Result<()> {
    if may_race(stream, false)? {
        touch(stream, Role::Fill, to, extent)?;
    }
    written(stream.device.runtime, to).map_or(Ok(()), |to| mark_written(stream, to, extent))
}

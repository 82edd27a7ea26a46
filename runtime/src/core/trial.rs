//! Tries a kernel on a device before the program is given it. A driver may list a device and yet
//! lack its compiler, its firmware or the right to use it.

use super::cache::Cache;
use crate::hal::{Adapter, Argument, Build, MemoryKind, Source};
use spirv_passes::ir::{BlockId, Builder, Function, Module, Terminator, Type};
use spirv_passes::{
    CodeObject, Kernel, LOWERING_VERSION, Lowered, MathConfig, Record, Request, Shape,
};
use std::time::{Duration, Instant};
use xxhash_rust::xxh3::xxh3_128;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const SIGN: u32 = 0x600d_c0de;
const PATIENCE: Duration = Duration::from_secs(20);

/// A success is remembered in the kernel cache, since opening a GPU takes time and memory.
pub fn run(adapter: &dyn Adapter, cache: &Cache) -> Outcome<()> {
    let key =
        xxh3_128(format!("trial {LOWERING_VERSION} {:?}", adapter.caps().identity).as_bytes());
    if cache.load(key).is_none() {
        launch(adapter)?;
        cache.store(key, &[]);
    }
    Ok(())
}

fn launch(adapter: &dyn Adapter) -> Outcome<()> {
    let (Lowered { code, interface }, device) = (lower(adapter)?, adapter.open()?);
    let options = &adapter.build_options(MathConfig::default(), None);
    let binary = adapter.compiler().map(|it| it.compile(&code, options)).transpose()?;
    let source = binary.as_deref().map_or(Source::Code(&code), Source::Binary);
    let kernel = device.build(Build { source, options, fit_threads: None })?;
    let (block, mut queue) =
        (device.allocate(MemoryKind::Host, 4096)?, device.create_queue(0, false)?);
    let (word, argument) = (block.address() as *mut u32, block.address().to_le_bytes());
    let shape = Shape::new([1; 3], [1; 3], 0);
    // SAFETY: the block is pinned and ours alone, and it is leaked unless the launch has ended.
    unsafe {
        word.write_volatile(0);
        queue.launch(&*kernel, &[Argument::Bytes(&argument)], &interface.dispatch(&shape, 1))?;
    }
    let mut wait = || -> Outcome<()> {
        let (fence, start) = (queue.signal(false)?, Instant::now());
        while !fence.is_complete()? {
            if start.elapsed() > PATIENCE {
                return Err(format!("it had not ended after {PATIENCE:?}").into());
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    };
    if let Err(error) = wait() {
        std::mem::forget((queue, block, kernel, device));
        return Err(error);
    }
    // SAFETY: as above.
    let has_run = unsafe { word.read_volatile() } == SIGN;
    Ok(has_run.then_some(()).ok_or("it ended without its result")?)
}

/// `*word = SIGN`
fn lower(adapter: &dyn Adapter) -> Outcome<Lowered> {
    let mut function = Function { is_kernel: true, ..Function::new("trial", None) };
    let word = function.add_parameter(Type::Ptr).id.into();
    let mut b = Builder::new(&mut function, BlockId::ENTRY);
    b.store(word, SIGN);
    b.terminate(Terminator::Return(None));
    let kernels = vec![Kernel {
        name: function.name.clone(),
        arguments: vec![Type::Ptr.layout()],
        ..Kernel::default()
    }];
    let module = Module { functions: vec![function], ..Module::default() };
    let stored = CodeObject::write(&module, &Record { kernels, ..Record::default() }, &[])?;
    let object = CodeObject::parse(&stored)?;
    let request = Request::new(&object, 0, &adapter.caps().target);
    Ok(spirv_passes::lower(request, &mut |_, _| ())?)
}

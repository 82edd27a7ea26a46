//! The Rust API on a real driver. `ROSEHIP_STAGE` names the tree whose hipcc builds the kernel.

use parking_lot::RwLock;
use rosehip::{Argument, Buffer, Device, ErrorCode, Kernel, Module, Shape, Stream, Token, wait};
use std::path::PathBuf;
use std::sync::{LazyLock, mpsc};
use std::time::Duration;

static CODE: LazyLock<Vec<u8>> = LazyLock::new(|| build("../samples/rust/kernels.hip"));
/// A failure is the whole device's, so the test of one runs beside no other.
static DEVICE: RwLock<()> = RwLock::new(());

fn build(source: &str) -> Vec<u8> {
    let stage =
        PathBuf::from(std::env::var_os("ROSEHIP_STAGE").expect("`make test` sets ROSEHIP_STAGE"));
    let output = tempfile::NamedTempFile::new().unwrap();
    let mut hipcc = std::process::Command::new(stage.join("bin/hipcc"));
    hipcc.args(["--genco", source, "-o"]).arg(output.path());
    assert!(hipcc.status().unwrap().success());
    std::fs::read(output.path()).unwrap()
}

fn axpy(stream: &Stream, kernel: &Kernel, [y, x]: [&Buffer<f32>; 2], after: &[&Token]) -> Token {
    let count = y.len() as u32;
    let arguments = [
        Argument::buffer(y),
        Argument::buffer(x),
        Argument::value(&10f32),
        Argument::value(&count),
    ];
    assert_eq!(x.len(), y.len());
    // SAFETY: `axpy` stays within `count` elements, and both buffers have that many.
    unsafe { stream.launch(kernel, Shape::new([1; 3], [32, 1, 1]), &arguments, after) }.unwrap()
}

#[test]
fn tokens_order_streams_and_nothing_blocks() {
    let _shared = DEVICE.read();
    let (device, kernel) =
        (Device::best().unwrap(), Module::load(&CODE).unwrap().kernel("axpy").unwrap());
    let [first, second, third] = [(); 3].map(|()| Stream::new(device).unwrap());
    let [x, y, copy] = [(); 3].map(|()| Buffer::<f32>::new(device, 3).unwrap());
    let (open, gate) = mpsc::channel();
    let held =
        first.call(move || gate.recv_timeout(Duration::from_secs(60)).unwrap(), &[]).unwrap();

    let uploaded = first.upload(&x, &[1.0, 2.0, 3.0], &[]).unwrap();
    let zeroed = second.zero(&y, &[]).unwrap();
    let both = wait([&uploaded, &zeroed, &held]);
    let computed = axpy(&third, &kernel, [&y, &x], &[&both]);
    let copied = second.copy(&copy, &y, &[&computed]).unwrap();
    let download = first.download(&copy, &[&copied]).unwrap();
    drop((x, y, copy, kernel, first, second, third));
    zeroed.synchronize().unwrap();
    assert!([&both, &computed, download.token()].iter().all(|it| it.is_complete() == Ok(false)));

    open.send(()).unwrap();
    assert_eq!(download.into_vec().unwrap(), [10.0, 20.0, 30.0]);
    assert_eq!((both.is_complete(), wait([]).is_complete()), (Ok(true), Ok(true)));
}

#[test]
fn bad_input_gets_an_error_that_names_the_cause() {
    let _shared = DEVICE.read();
    let device = Device::best().unwrap();
    let (stream, module) = (Stream::new(device).unwrap(), Module::load(&CODE).unwrap());
    let (kernel, buffer) = (module.kernel("axpy").unwrap(), Buffer::<f32>::new(device, 2).unwrap());
    let shape = Shape::new([1; 3], [1; 3]);
    let (pointer, zero) = (Argument::buffer(&buffer), Argument::value(&0u32));
    let launch = |shape, arguments: &[_]| {
        // SAFETY: with a `count` of 0, `axpy` touches nothing.
        unsafe { stream.launch(&kernel, shape, arguments, &[]) }.unwrap_err()
    };
    for (error, code, text) in [
        (Module::load(&CODE[..100]).unwrap_err(), ErrorCode::InvalidImage, "cut short"),
        (module.kernel("saxpy").unwrap_err(), ErrorCode::NotFound, "saxpy"),
        (stream.upload(&buffer, &[0.0], &[]).unwrap_err(), ErrorCode::InvalidValue, "room for 2"),
        (
            launch(shape, &[pointer, zero]),
            ErrorCode::InvalidValue,
            "[8, 8, 4, 4] bytes, not [8, 4]",
        ),
        (
            launch(shape.with_shared_bytes(1 << 20), &[pointer, pointer, zero, zero]),
            ErrorCode::InvalidValue,
            "1048576",
        ),
        (Buffer::<f32>::new(device, usize::MAX).unwrap_err(), ErrorCode::OutOfMemory, "memory"),
    ] {
        assert!(error.code() == code && error.to_string().contains(text), "{error}");
    }
}

#[test]
fn a_failure_stays_until_the_reset_and_its_results_never_become_good() {
    let module = Module::load(&build("tests/rust_api.hip")).unwrap();
    let _alone = DEVICE.write();
    let (device, kernel) = (Device::best().unwrap(), module.kernel("store_positive").unwrap());
    let [failing, other] = [(); 2].map(|()| Stream::new(device).unwrap());
    let out = Buffer::<i32>::new(device, 1).unwrap();
    let store = |value: i32| {
        let arguments = [Argument::buffer(&out), Argument::value(&value)];
        // SAFETY: the kernel writes one element, which the buffer has.
        unsafe { failing.launch(&kernel, Shape::new([1; 3], [1; 3]), &arguments, &[]) }
    };
    let (open, gate) = mpsc::channel();
    failing.call(move || gate.recv_timeout(Duration::from_secs(60)).unwrap(), &[]).unwrap();
    let failed = store(0).unwrap();
    let (called, calls) = mpsc::channel();
    let elsewhere = other.call(move || called.send(()).unwrap(), &[&failed]).unwrap();
    let [before_reset, after_reset] = [(); 2].map(|()| failing.download(&out, &[]).unwrap());
    open.send(()).unwrap();

    let is_assertion = |error: Option<rosehip::Error>| error.unwrap().code() == ErrorCode::Assert;
    assert!(is_assertion(elsewhere.synchronize().err()) && calls.try_recv().is_err());
    assert!(is_assertion(failed.synchronize().err()) && is_assertion(failed.is_complete().err()));
    assert!(is_assertion(before_reset.into_vec().err()) && is_assertion(store(1).err()));
    assert!(is_assertion(other.zero(&out, &[]).err()) && is_assertion(Stream::new(device).err()));

    device.reset().unwrap();
    assert!(is_assertion(after_reset.into_vec().err()));
    assert!(is_assertion(other.zero(&out, &[&wait([&failed])]).err()));
    let stored = store(7).unwrap();
    assert_eq!(other.download(&out, &[&stored]).unwrap().into_vec().unwrap(), [7]);
}

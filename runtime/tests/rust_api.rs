//! The Rust API on a real driver. `ROSEHIP_STAGE` names the tree whose hipcc builds the kernel.

use rosehip::{Argument, Buffer, Device, ErrorCode, Kernel, Module, Shape, Stream, Token, wait};
use std::path::PathBuf;
use std::sync::{LazyLock, mpsc};
use std::time::Duration;

static CODE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let stage =
        PathBuf::from(std::env::var_os("ROSEHIP_STAGE").expect("`make test` sets ROSEHIP_STAGE"));
    let output = tempfile::NamedTempFile::new().unwrap();
    let mut hipcc = std::process::Command::new(stage.join("bin/hipcc"));
    hipcc.args(["--genco", "../samples/rust/kernels.hip", "-o"]).arg(output.path());
    assert!(hipcc.status().unwrap().success());
    std::fs::read(output.path()).unwrap()
});

fn load(code: &[u8]) -> rosehip::Result<Module> {
    // SAFETY: `axpy` stays within `count` elements, and each launch here gives it that many.
    unsafe { Module::load(code) }
}

fn axpy(stream: &Stream, kernel: &Kernel, [y, x]: [&Buffer<f32>; 2], after: &[&Token]) -> Token {
    let count = y.len() as u32;
    let arguments = [
        Argument::buffer(y),
        Argument::buffer(x),
        Argument::value(&10f32),
        Argument::value(&count),
    ];
    stream.launch(kernel, Shape::new([1; 3], [32, 1, 1]), &arguments, after).unwrap()
}

#[test]
fn tokens_order_streams_and_nothing_blocks() {
    let (device, kernel) = (Device::best().unwrap(), load(&CODE).unwrap().kernel("axpy").unwrap());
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
    let device = Device::best().unwrap();
    let (stream, module) = (Stream::new(device).unwrap(), load(&CODE).unwrap());
    let (kernel, buffer) = (module.kernel("axpy").unwrap(), Buffer::<f32>::new(device, 2).unwrap());
    let shape = Shape::new([1; 3], [1; 3]);
    let (pointer, zero) = (Argument::buffer(&buffer), Argument::value(&0u32));
    let launch =
        |shape, arguments: &[_]| stream.launch(&kernel, shape, arguments, &[]).unwrap_err();
    for (error, code, text) in [
        (load(&CODE[..100]).unwrap_err(), ErrorCode::InvalidImage, "cut short"),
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

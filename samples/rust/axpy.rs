//! Uploads two vectors on two streams, and orders a kernel after both with tokens.
//!
//! ```sh
//! hipcc --genco samples/rust/kernels.hip -o kernels.hipfb
//! cargo run --example axpy kernels.hipfb
//! ```

use rosehip::{Argument, Buffer, Device, Module, Shape, Stream, wait};

const COUNT: u32 = 100_000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("give the file that `hipcc --genco` wrote")?;
    let axpy = Module::load(&std::fs::read(path)?)?.kernel("axpy")?;

    let device = Device::best()?;
    let (first, second) = (Stream::new(device)?, Stream::new(device)?);
    let ramp: Vec<f32> = (0..COUNT).map(|it| it as f32).collect();
    let (x, y) = (Buffer::new(device, ramp.len())?, Buffer::new(device, ramp.len())?);

    // Nothing blocks until `into_vec`.
    let uploaded = wait([&first.upload(&x, &ramp, &[])?, &second.upload(&y, &ramp, &[])?]);
    let shape = Shape::new([COUNT.div_ceil(256), 1, 1], [256, 1, 1]);
    let arguments = [
        Argument::buffer(&y),
        Argument::buffer(&x),
        Argument::value(&2f32),
        Argument::value(&COUNT),
    ];
    // SAFETY: `axpy` touches the first `count` elements of each buffer, and both have that many.
    let computed = unsafe { first.launch(&axpy, shape, &arguments, &[&uploaded]) }?;
    let results = second.download(&y, &[&computed])?.into_vec()?;

    let wrong = results.iter().zip(&ramp).filter(|(y, x)| **y != 3.0 * **x).count();
    println!("{COUNT} elements on {}: {wrong} wrong", device.name());
    if wrong == 0 { Ok(()) } else { Err("wrong results".into()) }
}

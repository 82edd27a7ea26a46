//! Masks of the compute units that a stream may use. No driver can keep a queue to some of them.

use super::create_stream;
use super::prelude::*;

/// A bit for each of the device's units, in words of 32, and then zeros without end.
fn every_unit(device: &Device) -> impl Iterator<Item = u32> {
    let units = device.caps().compute_units;
    let starts = (0..units).step_by(u32::BITS as usize);
    let words = starts.map(move |start| u32::MAX >> u32::BITS.saturating_sub(units - start));
    words.chain(std::iter::repeat(0))
}

fn word_count(device: &Device) -> usize {
    device.caps().compute_units.div_ceil(u32::BITS) as usize
}

entry_points!(
    /// As in ROCm, a mask that names none of the device's units stands for all of them.
    fn hipExtStreamCreateWithCUMask(out: Out<hipStream_t>, words: u32, mask: In<u32>) {
        ensure(words > 0 && !out.is_null(), ErrorCode::InvalidValue)?;
        let (device, mask) = (current_device()?, mask.slice(words as usize)?);
        let named = mask.iter().zip(every_unit(device)).map(|(it, all)| (it & all).count_ones());
        let (named, units) = (named.sum::<u32>(), device.caps().compute_units);
        if named != 0 && named != units {
            let cause = format_args!("a stream cannot be kept to {named} of {units} compute units");
            return Err(Error::new(ErrorCode::NotSupported, cause));
        }
        create_stream(out, hipStreamDefault, 0)
    }

    fn hipExtStreamGetCUMask(handle: hipStream_t, words: u32, mask: Out<u32>) {
        let device = stream(handle)?.device;
        ensure(words as usize >= word_count(device), ErrorCode::InvalidValue)?;
        let mut all = every_unit(device).take(words as usize).enumerate();
        all.try_for_each(|(index, word)| mask.at(index).write(word))
    }
);

//! The output of `-E`: the text of both passes, in the form of clang's offload bundles.

const DEVICE: &str = "hip-spirv64-unknown-unknown--rosehip";
const HOST: &str = "host";

fn markers(target: &str) -> [String; 2] {
    ["START", "END"].map(|end| format!("\n// __CLANG_OFFLOAD_BUNDLE____{end}__ {target}\n"))
}

pub fn join(device: &[u8], host: &[u8]) -> Vec<u8> {
    let part = |target, text| {
        let [start, end] = markers(target);
        [start.as_bytes(), text, end.as_bytes()].concat()
    };
    [part(DEVICE, device), part(HOST, host)].concat()
}

/// The device's text and the host's.
pub fn split(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let find = |marker: &str| text.windows(marker.len()).position(|it| it == marker.as_bytes());
    let part = |target| {
        let [start, end] = markers(target);
        text.get(find(&start)? + start.len()..find(&end)?)
    };
    part(DEVICE).zip(part(HOST))
}

use crate::{Folder, assert_has, ends_with, json};

#[test]
fn a_device_comes_with_its_driver_and_route() {
    let mut command = Folder::new().command("rosehip devices");
    let listed = json(0, command.current_dir("/").env("ROSEHIP_LOWERING", "opencl-c"));
    let device = &listed["devices"][0];
    assert_eq!([&device["backend"], &device["route"]], ["opencl", "opencl-c"]);
    assert_eq!(device["number"], 0);
    assert_has(device["driver"].as_str().unwrap(), &["OpenCL"]);
}

#[test]
fn a_setting_that_leaves_a_device_out_is_named() {
    let folder = Folder::new();
    for (name, reason) in
        [("ROSEHIP_DEVICE", "ROSEHIP_DEVICE asks for `99x`"), ("HIP_VISIBLE_DEVICES", "are `99x`")]
    {
        let printed = ends_with(1, folder.command("rosehip devices").env(name, "99x"));
        assert_has(&printed, &["left out: ", reason, &format!("error: {name}")]);
    }
}

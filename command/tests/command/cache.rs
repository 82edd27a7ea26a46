use crate::{Folder, assert_has, ends_with, json};

#[test]
fn clearing_deletes_the_entries_and_nothing_else() {
    let folder = Folder::new();
    let command = |line| {
        let mut command = folder.command(line);
        command.env("XDG_CACHE_HOME", folder.path("home"));
        command
    };
    assert_has(&ends_with(0, &mut command("rosehip cache")), &["0 files", "at most 1.0 GiB"]);
    folder.run("rosehip probe kernel 0");
    folder.write("cache/notes.txt", "mine");
    folder.write("home/rosehip-hipcc/0.pch", [0; 5]);
    let shown = json(0, &mut command("rosehip cache"));
    assert_eq!([&shown["kernels"]["entries"], &shown["headers"]["bytes"]], [1, 5]);

    assert_has(&ends_with(0, &mut command("rosehip cache clear")), &["deleted 1 file, 5 bytes"]);
    let shown = json(0, &mut command("rosehip cache show"));
    assert_eq!([&shown["kernels"]["entries"], &shown["headers"]["entries"]], [0, 0]);
    assert!(folder.path("cache/notes.txt").exists());
}

#[test]
fn a_folder_that_cannot_be_read_is_an_error() {
    let folder = Folder::new();
    folder.write("cache", "a file");
    assert_has(&ends_with(1, &mut folder.command("rosehip cache")), &["cannot read", "cache"]);
}

//! User objects. The program, graphs, executables and unfinished launches each hold references.

use super::graph;
use crate::api::prelude::*;
use crate::core::graph::Graph;
use parking_lot::Mutex;
use std::sync::Weak;

struct UserObject {
    handle: hipUserObject_t,
    destructor: unsafe extern "C" fn(*mut c_void),
    data: usize,
    /// The program's own references. While there is one, the object holds itself.
    own: Mutex<(u64, Option<Arc<Self>>)>,
}

static OBJECTS: Table<hipUserObject_t, Weak<UserObject>> = Table::new();

impl Drop for UserObject {
    fn drop(&mut self) {
        OBJECTS.remove(self.handle);
        // SAFETY: the program vouches for its function and its argument.
        unsafe { (self.destructor)(self.data as _) };
    }
}

impl UserObject {
    fn set_references(self: &Arc<Self>, change: impl FnOnce(u64) -> u64) {
        let mut own = self.own.lock();
        let count = change(own.0);
        *own = (count, (count > 0).then(|| self.clone()));
    }
}

fn check_count(count: u32) -> Result<()> {
    ensure((1..=i32::MAX as u32).contains(&count), ErrorCode::InvalidValue)
}

/// ROCm reports success for an object that is gone, and programs release theirs once too often.
fn with_object(
    handle: hipUserObject_t,
    count: u32,
    change: impl FnOnce(&Arc<UserObject>, u64),
) -> Result<()> {
    check_count(count)?;
    ensure(!handle.is_null(), ErrorCode::InvalidValue)?;
    match OBJECTS.get(handle).and_then(|it| it.upgrade()) {
        Some(object) => change(&object, count.into()),
        None => tracing::warn!("the user object {:#x} no longer exists", handle.0),
    }
    Ok(())
}

/// As in ROCm, to release more than is held releases nothing.
fn after_release(held: u64, count: u64) -> u64 {
    held.checked_sub(count).unwrap_or_else(|| {
        tracing::warn!("{count} references to a user object cannot be released: {held} are held");
        held
    })
}

fn set_graph_references(graph: &Graph, object: &Arc<UserObject>, change: impl FnOnce(u64) -> u64) {
    let held = &mut graph.contents().user_objects;
    let position =
        held.iter().position(|it| std::ptr::addr_eq(Arc::as_ptr(&it.0), Arc::as_ptr(object)));
    let count = change(position.map_or(0, |it| held.swap_remove(it).1));
    held.extend((count > 0).then(|| (object.clone() as _, count)));
}

entry_points!(
    fn hipUserObjectCreate(
        out: Out<hipUserObject_t>,
        data: *mut c_void,
        destructor: hipHostFn_t,
        count: u32,
        flags: u32,
    ) {
        check_count(count)?;
        let destructor = destructor
            .filter(|_| flags == hipUserObjectNoDestructorSync)
            .ok_or(ErrorCode::InvalidValue)?;
        out.write_with(|| {
            let object = Arc::new_cyclic(|weak| UserObject {
                handle: OBJECTS.insert(weak.clone()),
                destructor,
                data: data as usize,
                own: Mutex::default(),
            });
            object.set_references(|_| count.into());
            Ok(object.handle)
        })
    }

    fn hipUserObjectRetain(handle: hipUserObject_t, count: u32) {
        with_object(handle, count, |object, count| object.set_references(|held| held + count))
    }

    fn hipUserObjectRelease(handle: hipUserObject_t, count: u32) {
        with_object(handle, count, |object, count| {
            object.set_references(|held| after_release(held, count))
        })
    }

    fn hipGraphRetainUserObject(
        owner: hipGraph_t,
        handle: hipUserObject_t,
        count: u32,
        flags: u32,
    ) {
        let owner = graph(owner)?;
        ensure(flags <= hipGraphUserObjectMove, ErrorCode::InvalidValue)?;
        with_object(handle, count, |object, count| {
            set_graph_references(&owner, object, |held| held + count);
            if flags == hipGraphUserObjectMove {
                object.set_references(|held| held.saturating_sub(count));
            }
        })
    }

    fn hipGraphReleaseUserObject(owner: hipGraph_t, handle: hipUserObject_t, count: u32) {
        let owner = graph(owner)?;
        with_object(handle, count, |object, count| {
            set_graph_references(&owner, object, |held| after_release(held, count))
        })
    }
);

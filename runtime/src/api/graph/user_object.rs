//! User objects. The program, graphs, executables and unfinished launches each hold references.

use super::graph;
use crate::api::prelude::*;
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
    fn add_references(self: &Arc<Self>, change: i64) -> Result<()> {
        let mut own = self.own.lock();
        let count = own.0.checked_add_signed(change).ok_or(ErrorCode::InvalidValue)?;
        *own = (count, (count > 0).then(|| self.clone()));
        Ok(())
    }
}

fn check_count(count: u32) -> Result<()> {
    ensure((1..=i32::MAX as u32).contains(&count), ErrorCode::InvalidValue)
}

fn object(handle: hipUserObject_t, count: u32) -> Result<Arc<UserObject>> {
    check_count(count)?;
    Ok(OBJECTS.get(handle).and_then(|it| it.upgrade()).ok_or(ErrorCode::InvalidValue)?)
}

fn add_graph_references(handle: hipGraph_t, object: &Arc<UserObject>, change: i64) -> Result<()> {
    let graph = graph(handle)?;
    let held = &mut graph.contents().user_objects;
    let position =
        held.iter().position(|it| std::ptr::addr_eq(Arc::as_ptr(&it.0), Arc::as_ptr(object)));
    let count = position
        .map_or(0, |it| held[it].1)
        .checked_add_signed(change)
        .ok_or(ErrorCode::InvalidValue)?;
    position.map(|it| held.swap_remove(it));
    held.extend((count > 0).then(|| (object.clone() as _, count)));
    Ok(())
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
            object.add_references(count.into()).map(|()| object.handle)
        })
    }

    fn hipUserObjectRetain(handle: hipUserObject_t, count: u32) {
        object(handle, count)?.add_references(count.into())
    }

    fn hipUserObjectRelease(handle: hipUserObject_t, count: u32) {
        object(handle, count)?.add_references(-i64::from(count))
    }

    fn hipGraphRetainUserObject(
        owner: hipGraph_t,
        handle: hipUserObject_t,
        count: u32,
        flags: u32,
    ) {
        let object = object(handle, count)?;
        graph(owner)?;
        ensure(flags <= hipGraphUserObjectMove, ErrorCode::InvalidValue)?;
        if flags == hipGraphUserObjectMove {
            object.add_references(-i64::from(count))?;
        }
        add_graph_references(owner, &object, count.into())
    }

    fn hipGraphReleaseUserObject(owner: hipGraph_t, handle: hipUserObject_t, count: u32) {
        add_graph_references(owner, &object(handle, count)?, -i64::from(count))
    }
);

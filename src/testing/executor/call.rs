//! What the kit hands to each call of an executor.

use std::fmt;
use std::time::SystemTime;

/// The clock of one call, and the places at which the kit may interrupt it.
pub struct Call<'a> {
    pub(super) now: SystemTime,
    pub(super) reach: &'a dyn Fn(Point) -> Result<(), Crash>,
}

/// The process has died. Pass it up with `?`, and let open transactions roll back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the kit crashed this call")]
#[non_exhaustive]
pub struct Crash;

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub name: &'static str,
    /// No lock is held, so other calls may run here.
    pub is_unlocked: bool,
}

impl Call<'_> {
    /// The time to pass to `approve`, `begin` or `advance`.
    pub fn now(&self) -> SystemTime {
        self.now
    }

    /// Marks a place inside a transaction. The process may die here.
    ///
    /// # Errors
    ///
    /// When it does.
    pub fn in_transaction(&self, name: &'static str) -> Result<(), Crash> {
        (self.reach)(Point { name, is_unlocked: false })
    }

    /// Marks a place at which no lock is held. The process may die here, or the kit may move the facts
    /// or call the executor again before this returns.
    ///
    /// # Errors
    ///
    /// When the process dies.
    pub fn between(&self, name: &'static str) -> Result<(), Crash> {
        (self.reach)(Point { name, is_unlocked: true })
    }
}

impl fmt::Debug for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call").field("now", &self.now).finish_non_exhaustive()
    }
}

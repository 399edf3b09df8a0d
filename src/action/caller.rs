//! Who an operation is for.

use std::sync::Arc;

use serde_json::Value;

/// A principal that can be told from every other one. Reviews, decisions and receipts hold its id.
///
/// Strings, integers, `bool`, `()`, references and pairs have it already.
///
/// ```
/// use anteroom::action::Caller;
///
/// struct Session { workspace: String, user: u64, may_refund: bool }
///
/// impl Caller for Session {
///     fn caller_id(&self) -> String {
///         (&self.workspace, self.user).caller_id()
///     }
/// }
///
/// let session = Session { workspace: "acme".into(), user: 7, may_refund: true };
/// assert_eq!(session.caller_id(), r#"["acme","7"]"#);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an action's `Principal` until it says who the caller is",
    note = "add `impl anteroom::action::Caller for {Self} {{ fn caller_id(&self) -> String {{ .. }} }}`, giving a stable id such as the user's"
)]
pub trait Caller {
    /// The same for one caller in every session and release, and different for any two callers.
    /// It is stored, so leave out tokens, and whatever may change, such as roles.
    fn caller_id(&self) -> String;
}

macro_rules! as_displayed {
    ($($type:ty)*) => {$(
        impl Caller for $type {
            fn caller_id(&self) -> String {
                self.to_string()
            }
        }
    )*};
}

as_displayed!(str String bool i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

macro_rules! as_target {
    ($($pointer:ty),*) => {$(
        impl<T: Caller + ?Sized> Caller for $pointer {
            fn caller_id(&self) -> String {
                T::caller_id(self)
            }
        }
    )*};
}

as_target!(&T, Box<T>, Arc<T>);

/// For an application with one user. The id is empty.
impl Caller for () {
    fn caller_id(&self) -> String {
        String::new()
    }
}

/// A JSON array of the two ids, so that `("a", "bc")` is not `("ab", "c")`.
impl<A: Caller, B: Caller> Caller for (A, B) {
    fn caller_id(&self) -> String {
        Value::from([self.0.caller_id(), self.1.caller_id()]).to_string()
    }
}

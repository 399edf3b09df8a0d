//! What a comparison leaves for the outline to settle.

use std::any::type_name;

use super::form::{Form, NewForm, is_builtin};
use crate::decode::json::tree::Item;
use crate::decode::matching::meaning::is_respelling;
use crate::decode::mismatch::Cause;
use crate::decode::verdict::error::Error;
use crate::decode::verdict::mark::Mark;

pub(super) type Result<T = ()> = std::result::Result<T, Error>;

/// What a comparison that found no outright mismatch leaves open.
#[derive(Default)]
pub(in crate::decode) struct Notes {
    pub gaps: Vec<Gap>,
    /// The strings that came back in another spelling, with that spelling.
    pub respelled: Vec<(usize, String)>,
    /// The values that came back with another meaning. Each is a fault.
    pub changed: Vec<usize>,
    pub marks: Vec<Mark>,
    /// How many nulls stand for `Some(None)`.
    pub inner_nulls: u32,
    /// What each form starts from. Without it, no forms are noted.
    pub start: Option<Form>,
    /// The objects and variants whose names are not yet known to be declared.
    pub new_forms: Vec<NewForm>,
}

/// A difference in an object's members, which is a fault unless the type declares it.
#[derive(Clone, Copy)]
pub(in crate::decode) enum Gap {
    /// The type wrote a member that the response lacks.
    Absent { object: u32 },
    /// The response has a member that the type did not write.
    Leftover { object: u32, key: u32 },
}

impl Gap {
    pub fn object(self) -> usize {
        let (Self::Absent { object } | Self::Leftover { object, .. }) = self;
        object as usize
    }
}

impl Notes {
    #[inline]
    pub fn is_exact(&self) -> bool {
        self.gaps.is_empty() && self.respelled.is_empty() && self.changed.is_empty()
    }

    #[cold]
    pub(super) fn note_other_string(&mut self, item: Item, written: &str) -> Result {
        let sent = item.text().ok_or_else(|| Error::new(Cause::Type))?;
        match is_respelling(sent, written) {
            true => self.respelled.push((item.at, written.into())),
            false => self.changed.push(item.at),
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn form(&self, name: &'static str) -> Form {
        self.start.unwrap_or_default().with_name(name)
    }

    #[inline(always)]
    pub(super) fn note_form(&mut self, item: Item, form: Form) {
        if !form.is_declared() && self.start.is_some() {
            self.new_forms.push(NewForm { at: item.at, form, is_nameless: false });
        }
    }

    /// The form of a `T` that writes a value of this kind with no name.
    #[inline(always)]
    pub(super) fn nameless_form<T: ?Sized>(&self, kind: &'static str) -> Option<Form> {
        (!is_builtin::<T>()).then(|| self.form(type_name::<T>()).with_name(kind))
    }

    #[inline(always)]
    pub(super) fn note_nameless(&mut self, item: Item, form: Option<Form>) {
        if let Some(form) = form.filter(|form| !form.is_declared() && self.start.is_some()) {
            self.note_by_class(item, form);
        }
    }

    #[inline(never)]
    fn note_by_class(&mut self, item: Item, form: Form) {
        if !form.is_declared_for(item) {
            self.new_forms.push(NewForm { at: item.at, form, is_nameless: true });
        }
    }

    #[inline(always)]
    pub(super) fn note_variant(&mut self, item: Item, name: &'static str, variant: &'static str) {
        self.note_form(item, self.form(name).with_name(variant));
    }

    pub(super) fn append(&mut self, mut other: Self) {
        self.new_forms.append(&mut other.new_forms);
        self.gaps.append(&mut other.gaps);
        self.respelled.append(&mut other.respelled);
        self.changed.append(&mut other.changed);
        self.marks.append(&mut other.marks);
        self.inner_nulls += other.inner_nulls;
    }
}

#[inline]
pub(super) fn require(holds: bool, cause: Cause) -> Result {
    if holds { Ok(()) } else { Err(Error::new(cause)) }
}

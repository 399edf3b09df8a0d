//! The forms in which a test may give its example.

use serde_json::Value;

use crate::contract::Contract;

/// A response for the contract `C`: JSON text, a `serde_json::Value`, or a `C`, owned or borrowed.
pub trait Example<C: Contract> {
    /// The JSON text. It is empty for a value that does not serialize.
    fn to_json(&self) -> Vec<u8>;
}

impl<C: Contract> Example<C> for C {
    fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec(self).unwrap_or_default()
    }
}

impl<C: Contract> Example<C> for &C {
    fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec(self).unwrap_or_default()
    }
}

macro_rules! examples {
    (|$example:ident| $json:expr; $([$($generics:tt)*] $type:ty),*) => {$(
        impl<C: Contract, $($generics)*> Example<C> for $type {
            fn to_json(&self) -> Vec<u8> {
                let $example = self;
                $json
            }
        }
    )*};
}

examples!(|text| text.as_bytes().into(); [] &str, [] &&str, [] String, [] &String);
examples!(|bytes| bytes.to_vec(); [] &[u8], [const N: usize] &[u8; N], [] Vec<u8>, [] &Vec<u8>);
examples!(|value| value.to_string().into(); [] Value, [] &Value);

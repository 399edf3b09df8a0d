//! Sorts values into a few classes, so that one look-up in the outline can stand for many values.
//!
//! An untagged variant leaves no name. Say `Small(u8)` is declared and `Large(u64)` is hidden: the 5
//! is declared, and so are 4, 6 and 7, which have as many bits. That says nothing about 300.

use crate::decode::json::tree::Node;

/// How many leading bits the integers of a class share. One is enough for a `u32`. Near the bound
/// of an `Int<1, 1000>`, narrower classes are needed.
const LEADING_BITS: [u32; 3] = [1, 4, 7];

/// Floats up to this size fit an `f32`.
const ORDINARY: f64 = 1e38;

#[derive(Clone, Copy)]
pub(in crate::decode) enum Class {
    Null,
    Bool,
    Text,
    /// The integers that are `leading` followed by any `free` bits. A negative one has them inverted.
    Integers {
        is_negative: bool,
        leading: u8,
        free: u8,
    },
    Float,
}

impl Class {
    /// Those that a value is in, from the widest. A container is in none.
    #[inline]
    pub fn of(node: Node) -> impl Iterator<Item = Self> {
        let integers = |is_negative, bits: u64, kept| {
            let free = (u64::BITS - bits.leading_zeros()).saturating_sub(kept) as u8;
            Self::Integers { is_negative, leading: (bits >> free) as u8, free }
        };
        LEADING_BITS.into_iter().map_while(move |kept| match node {
            Node::Unsigned(n) => Some(integers(false, n, kept)),
            Node::Signed(n @ ..0) => Some(integers(true, !n as u64, kept)),
            _ if kept > 1 => None,
            Node::Null => Some(Self::Null),
            Node::Bool(_) => Some(Self::Bool),
            Node::Plain { .. } | Node::Escaped { .. } => Some(Self::Text),
            Node::Float(f) if f.abs() <= ORDINARY => Some(Self::Float),
            _ => None,
        })
    }

    /// The least and the greatest number in it.
    pub fn ends(self) -> Option<[Node; 2]> {
        match self {
            Self::Integers { is_negative, leading, free } => {
                let least = u64::from(leading) << free;
                let node =
                    |n: u64| if is_negative { Node::Signed(!n as i64) } else { Node::Unsigned(n) };
                Some([least, least | ((1 << free) - 1)].map(node))
            }
            Self::Float => Some([-ORDINARY, ORDINARY].map(Node::Float)),
            Self::Null | Self::Bool | Self::Text => None,
        }
    }

    /// A number that no other class has.
    #[inline]
    pub(super) fn id(self) -> u32 {
        match self {
            Self::Null => 0,
            Self::Bool => 1,
            Self::Text => 2,
            Self::Float => 3,
            Self::Integers { is_negative, leading, free } => {
                u32::from_be_bytes([1, is_negative.into(), leading, free])
            }
        }
    }
}

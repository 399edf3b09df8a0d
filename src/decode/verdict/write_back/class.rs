//! Sorts values into a few classes, so that one look-up in the outline can stand for many values.
//!
//! An untagged variant leaves no name. Say `Small(u8)` is declared and `Large(u64)` is hidden: the 5
//! is declared, and so are 4, 6 and 7, which have as many bits. That says nothing about 300.

use crate::decode::json::tree::Node;

/// Floats up to this size fit an `f32`.
const ORDINARY: f64 = 1e38;

#[derive(Clone, Copy)]
pub(in crate::decode) enum Class {
    Null,
    Bool,
    Text,
    /// The integers from zero up that take this many bits.
    Unsigned(u32),
    /// The integers below zero that take this many bits beside their sign.
    Negative(u32),
    Float,
}

impl Class {
    /// A container has none, and neither has a number that is out of the ordinary.
    #[inline]
    pub fn of(node: Node) -> Option<Self> {
        match node {
            Node::Null => Some(Self::Null),
            Node::Bool(_) => Some(Self::Bool),
            Node::Plain { .. } | Node::Escaped { .. } => Some(Self::Text),
            Node::Unsigned(n) => Some(Self::Unsigned(u64::BITS - n.leading_zeros())),
            Node::Signed(n @ ..0) => Some(Self::Negative(i64::BITS - n.leading_ones())),
            Node::Float(f) if f.abs() <= ORDINARY => Some(Self::Float),
            _ => None,
        }
    }

    /// The least and the greatest number in it.
    pub fn ends(self) -> Option<[Node; 2]> {
        let taking = |bits| {
            let greatest = u64::MAX.unbounded_shr(u64::BITS - bits);
            [greatest - greatest / 2, greatest]
        };
        match self {
            Self::Unsigned(bits) => Some(taking(bits).map(Node::Unsigned)),
            Self::Negative(bits) => Some(taking(bits).map(|n| Node::Signed(!n as i64))),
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
            Self::Unsigned(bits) => 0x100 + bits,
            Self::Negative(bits) => 0x200 + bits,
        }
    }
}

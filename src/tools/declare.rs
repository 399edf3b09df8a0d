//! The macro that declares tools.

/// Declares an enum with one variant for each tool. Each variant holds a [`Checked`](crate::Checked),
/// so a `match` that lacks an arm for a new tool does not compile.
///
/// - A tool's name is its contract's `NAME`, unless `as "name"` follows the variant. Two tools with
///   one name do not compile.
/// - Its description is the variant's doc comment, or else the type's.
/// - `for Shop` gives the toolbox a context. Each contract's `Context` is then a `Shop`, or `()`, or
///   what a closure after `=>` makes of a `&Shop`.
///
/// ```
/// # use anteroom::{Contract, types::Date};
/// # #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// # struct Search { query: String }
/// # impl Contract for Search { const NAME: &str = "search"; const VERSION: u32 = 1; type Context = (); }
/// # #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// # struct Deliver { on: Date }
/// # impl Contract for Deliver { const NAME: &str = "deliver"; const VERSION: u32 = 1; type Context = Date; }
/// struct Shop { today: Date }
///
/// anteroom::toolbox! {
///     enum Tool for Shop {
///         /// Searches the help pages.
///         Help(Search) as "search_help",
///         /// Searches the catalogue.
///         Products(Search) as "search_products",
///         Deliver(Deliver) => |shop| shop.today,
///     }
/// }
/// ```
/// ```compile_fail,E0080
/// # use anteroom::Contract;
/// # #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// # struct Search { query: String }
/// # impl Contract for Search { const NAME: &str = "search"; const VERSION: u32 = 1; type Context = (); }
/// anteroom::toolbox! { enum Tool { Help(Search), Products(Search) } }
/// ```
#[macro_export]
macro_rules! toolbox {
    (
        $(#[$meta:meta])*
        $vis:vis enum $name:ident $(for $context:ty)? {
            $($(#[doc = $doc:literal])* $variant:ident($contract:ty) $(as $tool:literal)? $(=> $part:expr)?),+ $(,)?
        }
    ) => {
        $(#[$meta])*
        #[allow(clippy::large_enum_variant)]
        $vis enum $name {
            $($(#[doc = $doc])* $variant($crate::Checked<$contract>),)+
        }

        impl ::core::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                match self {
                    $(Self::$variant(checked) => f.debug_tuple(stringify!($variant)).field(checked).finish(),)+
                }
            }
        }

        const _: () = {
            #[allow(unused_imports)]
            use $crate::tools::support::{ProbeAction as _, ProbeLookup as _};

            assert!($crate::tools::support::are_distinct(&[$($crate::toolbox!(@name $contract $(, $tool)?)),+]), "two tools have one name");

            impl $crate::tools::Tools for $name {
                type Context = $crate::toolbox!(@context $($context)?);

                fn entries() -> ::std::vec::Vec<::std::boxed::Box<dyn $crate::tools::support::Entry<Self>>> {
                    let has_context = $crate::toolbox!(@has $($context)?);
                    ::std::vec![$(::std::boxed::Box::new($crate::tools::support::Typed::<Self, $contract> {
                        name: $crate::toolbox!(@name $contract $(, $tool)?),
                        doc: &[$($doc),*],
                        wrap: Self::$variant,
                        context: $crate::toolbox!(@part has_context $($part)?),
                        resume: (&$crate::tools::support::Probe::<$contract>::NEW).resume(),
                    })),+]
                }
            }
        };
    };
    (@name $contract:ty) => { <$contract as $crate::Contract>::NAME };
    (@name $contract:ty, $tool:literal) => { $tool };
    (@context) => { () };
    (@context $context:ty) => { $context };
    (@has) => { $crate::tools::support::NoContext };
    (@has $context:ty) => { $crate::tools::support::HasContext };
    (@part $has:ident) => { $has.part() };
    (@part $has:ident $part:expr) => {{ let _ = &$has; $part }};
}

/// What the macro expands to. None of it is public API.
#[doc(hidden)]
pub mod support {
    use std::marker::PhantomData;

    pub use crate::tools::entry::{Entry, Resume, Typed};
    use crate::{Action, Request};

    /// Tells an action from a lookup: a method of `Probe` is preferred to one of `&Probe`.
    #[derive(Debug)]
    pub struct Probe<C>(PhantomData<C>);

    impl<C> Probe<C> {
        pub const NEW: Self = Self(PhantomData);
    }

    pub trait ProbeAction<A: Action> {
        fn resume(&self) -> Option<[Resume<A>; 2]> {
            Some([Request::resume, Request::review_again])
        }
    }

    pub trait ProbeLookup<C: crate::Contract> {
        fn resume(&self) -> Option<[Resume<C>; 2]> {
            None
        }
    }

    impl<A: Action> ProbeAction<A> for Probe<A> {}
    impl<C: crate::Contract> ProbeLookup<C> for &Probe<C> {}

    #[derive(Debug)]
    pub struct NoContext;

    #[derive(Debug)]
    pub struct HasContext;

    impl NoContext {
        pub fn part(&self) -> fn(&()) {
            |()| ()
        }
    }

    impl HasContext {
        pub fn part<Whole, Own: PartOf<Whole, How>, How>(&self) -> fn(&Whole) -> Own {
            Own::of
        }
    }

    /// `How` only keeps the two impls apart.
    #[diagnostic::on_unimplemented(
        message = "the toolbox has a `{Whole}`, and this tool's context is a `{Self}`",
        note = "derive `Clone` if they are the same, or write `=> |context| ..` after the variant"
    )]
    pub trait PartOf<Whole, How> {
        fn of(whole: &Whole) -> Self;
    }

    impl<Whole: Clone> PartOf<Whole, HasContext> for Whole {
        fn of(whole: &Whole) -> Self {
            whole.clone()
        }
    }

    impl<Whole> PartOf<Whole, NoContext> for () {
        fn of(_: &Whole) {}
    }

    pub const fn are_distinct(mut names: &[&str]) -> bool {
        while let [name, rest @ ..] = names {
            let mut others = rest;
            while let [other, more @ ..] = others {
                if are_equal(name.as_bytes(), other.as_bytes()) {
                    return false;
                }
                others = more;
            }
            names = rest;
        }
        true
    }

    const fn are_equal(left: &[u8], right: &[u8]) -> bool {
        match (left, right) {
            ([a, left @ ..], [b, right @ ..]) => *a == *b && are_equal(left, right),
            _ => left.len() == right.len(),
        }
    }
}

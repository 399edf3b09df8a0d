//! What the wrappers that add nothing to the JSON have in common.

/// Gives a wrapper of a `T` in its field `0` the value's own traits. Any further type
/// parameter needs none of them. The wrapper has `wrap`, which leaves no note.
macro_rules! transparent {
    ($name:ident<T $(, $other:ident)?>) => {
        impl<T $(, $other)?> $name<T $(, $other)?> {
            /// The value itself.
            pub fn into_inner(self) -> T {
                self.0
            }
        }

        impl<T $(, $other)?> std::ops::Deref for $name<T $(, $other)?> {
            type Target = T;

            fn deref(&self) -> &T {
                &self.0
            }
        }

        impl<T: Clone $(, $other)?> Clone for $name<T $(, $other)?> {
            fn clone(&self) -> Self {
                Self::wrap(self.0.clone())
            }
        }

        impl<T: Copy $(, $other)?> Copy for $name<T $(, $other)?> {}

        impl<T: PartialEq $(, $other)?> PartialEq for $name<T $(, $other)?> {
            fn eq(&self, other: &Self) -> bool {
                self.0 == other.0
            }
        }

        impl<T: Eq $(, $other)?> Eq for $name<T $(, $other)?> {}

        impl<T: PartialOrd $(, $other)?> PartialOrd for $name<T $(, $other)?> {
            fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
                self.0.partial_cmp(&other.0)
            }
        }

        impl<T: Ord $(, $other)?> Ord for $name<T $(, $other)?> {
            fn cmp(&self, other: &Self) -> std::cmp::Ordering {
                self.0.cmp(&other.0)
            }
        }

        impl<T: std::hash::Hash $(, $other)?> std::hash::Hash for $name<T $(, $other)?> {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.0.hash(state);
            }
        }

        impl<T: std::fmt::Debug $(, $other)?> std::fmt::Debug for $name<T $(, $other)?> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }

        impl<T: std::fmt::Display $(, $other)?> std::fmt::Display for $name<T $(, $other)?> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }

    };
}

/// Gives a wrapper the schema of its `T`.
macro_rules! same_schema {
    ($name:ident) => {
        impl<T: schemars::JsonSchema> schemars::JsonSchema for $name<T> {
            fn inline_schema() -> bool {
                T::inline_schema()
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                T::schema_name()
            }

            fn schema_id() -> std::borrow::Cow<'static, str> {
                T::schema_id()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                T::json_schema(generator)
            }
        }
    };
}

pub(super) use {same_schema, transparent};

use serde::{Deserialize, Serialize};

/// Text whose letter case and separators do not count: "total points" states `Total_Points`. In JSON it
/// is just the `T`, which is kept as it was written.
///
/// It must stand in a source as whole words, so "Annabel" does not state `Anna`. In an address or a path,
/// only the case may differ. For ids, where the case counts too, use a `String`. A currency's code or a
/// plain date is also stated by its other spellings: "euros" states `EUR`.
///
/// ```
/// use anteroom::{Contract, Found, Request, Sources, types::Name};
///
/// #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct Refill {
///     drug: Found<Name>,
/// }
/// # impl Contract for Refill { const NAME: &str = "refill"; const VERSION: u32 = 1; type Context = (); }
///
/// let request = Request::<Refill>::new((), Sources::new().user("chat", "More metformin, please."));
/// let checked = request.check(r#"{"drug": "Metformin"}"#)?;
/// assert!(checked.flags().is_empty());
/// # Ok::<(), anteroom::Rejection>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Name<T = String>(pub T);

impl<T> std::ops::Deref for Name<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: std::fmt::Display> std::fmt::Display for Name<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

inline_schema!([T: schemars::JsonSchema] Name<T>, T::schema_name(), |generator| {
    generator.subschema_for::<T>()
});

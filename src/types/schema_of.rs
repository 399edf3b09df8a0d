use std::marker::PhantomData;

/// The schema of a date, a time of day or a date-time from `time` or `jiff` 1, which implement no `JsonSchema`.
///
/// It has no values. In `#[schemars(with)]`, repeat the field's type with this around the foreign
/// one. It needs the feature named after the crate.
///
/// ```
/// use anteroom::{Cited, types::SchemaOf};
///
/// #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct Invoice {
///     #[schemars(with = "Option<Cited<SchemaOf<time::Date>>>")]
///     due: Option<Cited<time::Date>>,
/// }
///
/// let json = br#"{"due": {"value": "2027-01-15", "source_id": "s", "quote": "15 Jan 2027"}}"#;
/// let invoice: Invoice = anteroom::decode(json)?;
/// assert_eq!(invoice.due.map(|due| due.value.year()), Some(2027));
/// # Ok::<(), anteroom::Rejection>(())
/// ```
#[derive(Debug)]
pub struct SchemaOf<T>(PhantomData<T>);

/// These types read more than the patterns allow, so the patterns are left to the decoder to enforce.
macro_rules! patterns {
    ($($feature:literal $type:ty, $name:literal, $pattern:expr;)*) => {$(
        #[cfg(feature = $feature)]
        inline_schema!([] SchemaOf<$type>, $name, |_| {
            schemars::json_schema!({"type": "string", "pattern": $pattern})
        });
    )*};
}

/// A date, a separator, the hour and the minute, and the rest.
#[cfg(any(feature = "jiff", feature = "time"))]
macro_rules! date_time {
    ($separator:literal, $rest:literal) => {
        concat!(
            "^[0-9]{4}-[0-9]{2}-[0-9]{2}",
            $separator,
            "([01][0-9]|2[0-3]):[0-5][0-9]",
            $rest,
            "$"
        )
    };
}

patterns! {
    "jiff" jiff::civil::Date, "Date", "^[0-9]{4}-[0-9]{2}-[0-9]{2}$";
    "jiff" jiff::civil::Time, "Time", "^([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?$";
    "jiff" jiff::civil::DateTime, "DateTime", date_time!("T", "(:[0-5][0-9]([.][0-9]{1,9})?)?");
    "jiff" jiff::Timestamp, "Timestamp", date_time!("T", ":[0-5][0-9]([.][0-9]{1,9})?(Z|[+-][01][0-9]:[0-5][0-9])");
    "jiff" jiff::ZonedDateTime, "ZonedDateTime", date_time!("T", r":[0-5][0-9]([.][0-9]{1,9})?[+-][01][0-9]:[0-5][0-9]\[[A-Za-z0-9/_:+-]+\]");
    "time" time::PrimitiveDateTime, "DateTime", date_time!(" ", ":[0-5][0-9][.][0-9]{1,9}");
    "time" time::UtcDateTime, "UtcDateTime", date_time!(" ", ":[0-5][0-9][.][0-9]{1,9}");
    "time" time::OffsetDateTime, "OffsetDateTime", date_time!(" ", ":[0-5][0-9][.][0-9]{1,9} [+-][01][0-9]:[0-5][0-9]:00");
    "time" time::Date, "Date", "^[0-9]{4}-[0-9]{2}-[0-9]{2}$";
    "time" time::Time, "Time", "^([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9][.][0-9]{1,9}$";
}

//! The library's own [codes](crate::Finding::code). Match on these, and a misspelling does not compile.
//!
//! ```
//! use anteroom::code;
//!
//! let rejection = anteroom::decode::<Vec<u8>>(b"[1, 2").unwrap_err();
//! let advice = match rejection.findings()[0].code() {
//!     code::TRUNCATED => "raise the token limit",
//!     _ => "ask again",
//! };
//! assert_eq!(advice, "raise the token limit");
//! ```
//!
//! A contract's rules, validators and actions add codes of their own, and later versions may add more.

/// At `generation`. The answer was cut off at a limit. At `parse`, the JSON is incomplete.
pub const TRUNCATED: &str = "truncated";
/// At `generation`. A refusal, or a content filter.
pub const REFUSED: &str = "refused";
/// At `generation`. An error body, or no body of this provider.
pub const PROVIDER_ERROR: &str = "provider_error";
/// At `generation`. The turn holds no answer.
pub const NO_OUTPUT: &str = "no_output";
/// At `generation`. The turn holds more than one answer.
pub const SEVERAL_OUTPUTS: &str = "several_outputs";
/// At `generation`. A call of a tool that was not offered.
pub const UNKNOWN_TOOL: &str = "unknown_tool";
/// At `generation`. Any other stop reason, or none.
pub const UNFINISHED: &str = "unfinished";

/// At `input`. More bytes than the limit. At `source`, that of the sources. At `execution`, more
/// actions than a toolbox remembers. At `review`, more text than a chat can show.
pub const TOO_LARGE: &str = "too_large";

/// At `parse`. The bytes are not UTF-8.
pub const NOT_UTF8: &str = "not_utf8";
/// At `parse`. The text begins with a byte order mark.
pub const BYTE_ORDER_MARK: &str = "byte_order_mark";
/// At `parse`. The text holds no value.
pub const EMPTY: &str = "empty";
/// At `parse`. The JSON is inside a Markdown code fence.
pub const CODE_FENCE: &str = "code_fence";
/// At `parse`. Other text stands before the JSON.
pub const LEADING_TEXT: &str = "leading_text";
/// At `parse`. Other text stands after the JSON.
pub const TRAILING_TEXT: &str = "trailing_text";
/// At `parse`. The JSON is malformed.
pub const SYNTAX: &str = "syntax";
/// At `parse`. NaN, an infinity, or a number beyond a double's range.
pub const NON_FINITE_NUMBER: &str = "non_finite_number";
/// At `parse`. A key stands twice in one object.
pub const DUPLICATE_KEY: &str = "duplicate_key";
/// At `parse`. Too many levels. At `schema`, untagged enums that would take serde too long.
pub const TOO_DEEP: &str = "too_deep";

/// At `schema`. A member is missing.
pub const MISSING_FIELD: &str = "missing_field";
/// At `schema`. A member is not in the type.
pub const UNKNOWN_FIELD: &str = "unknown_field";
/// At `schema`. Another kind of JSON value, or a fraction for an integer.
pub const WRONG_TYPE: &str = "wrong_type";
/// At `schema`. The right kind of value, and not accepted.
pub const INVALID_VALUE: &str = "invalid_value";
/// At `schema`. A version that the type does not list.
pub const UNSUPPORTED_VERSION: &str = "unsupported_version";

/// At `business`. A date such as `2027-02-30`.
pub const NO_SUCH_DATE: &str = "no_such_date";

/// At `source`. A quote names no source of the request.
pub const UNKNOWN_SOURCE: &str = "unknown_source";
/// At `source`. A quote does not occur in its source.
pub const QUOTE_NOT_FOUND: &str = "quote_not_found";
/// At `source`. A value lacks the quote that it needs.
pub const UNCITED: &str = "uncited";
/// At `source`. A path that a reviewer entered names no single value.
pub const NO_SUCH_VALUE: &str = "no_such_value";
/// At `source`. The application gave two sources one id.
pub const DUPLICATE_SOURCE: &str = "duplicate_source";

/// At `repair`. A retry changed what was not faulty.
pub const DRIFTED: &str = "drifted";
/// At `repair`. No attempt is left.
pub const EXHAUSTED: &str = "exhausted";

/// At `reference`. The facts fail to serialize.
pub const UNREADABLE_FACTS: &str = "unreadable_facts";

/// At `review`. The reviewer said no.
pub const DECLINED: &str = "declined";
/// At `review`. The decision is too old.
pub const EXPIRED: &str = "expired";
/// At `review`. The decision does not acknowledge a flag.
pub const UNACKNOWLEDGED_FLAG: &str = "unacknowledged_flag";
/// At `review`. The record is about another contract, version, operation, caller, scope or proposal.
pub const MISMATCH: &str = "mismatch";

/// At `execution`. The sources or the facts have moved.
pub const STALE: &str = "stale";
/// At `execution`. The operation id was used for another proposal, caller or scope.
pub const OPERATION_CONFLICT: &str = "operation_conflict";
/// At `execution`. The request has no operation id.
pub const NO_OPERATION_ID: &str = "no_operation_id";

//! An agent's tools: declared once, and checked by name.
//!
//! [`toolbox!`](crate::toolbox) makes an enum of contracts. A [`Toolbox`] turns each call of a turn
//! into a variant of it, or into a rejection whose feedback goes back to the model.
//!
//! ```
//! use anteroom::provider::{Provider, ToolCall};
//! use anteroom::tools::{Toolbox, Tools};
//! use anteroom::{Contract, Found, Sources};
//!
//! /// Looks an order up.
//! #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
//! struct FindOrder { order: Found<u32> }
//! impl Contract for FindOrder { const NAME: &str = "find_order"; const VERSION: u32 = 1; type Context = (); }
//!
//! anteroom::toolbox! { enum Tool { Find(FindOrder) } }
//!
//! let declared = Tool::declarations(Provider::Anthropic)?; // the request's `tools`
//! assert_eq!(declared[0]["description"], "Looks an order up.");
//!
//! let tools = Toolbox::<Tool>::new("chat-7/message-1", (), Sources::new().user("m1", "Where is order 42?"));
//! match tools.check(&ToolCall::new("find_order", None, r#"{"order": 42}"#))? {
//!     Tool::Find(checked) => assert_eq!(*checked.proposal().order, 42),
//! }
//! let unknown = tools.check(&ToolCall::new("delete_order", None, "{}")).unwrap_err();
//! assert!(unknown.feedback().contains("find_order"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod declare;
mod entry;
mod passed;
mod retries;
mod saved;
mod toolbox;

#[doc(hidden)]
pub use self::declare::support;
pub use self::entry::Tools;
pub use self::saved::Saved;
pub use self::toolbox::Toolbox;

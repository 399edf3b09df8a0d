use std::collections::BTreeMap;
use std::net::IpAddr;

use anteroom::provider::{Provider, mcp_schema, mcp_tool};
use anteroom::{Request, Response, Sources};
use serde_json::{Value, json};

use crate::support::outcome;

types! {
    #[serde(tag = "op")]
    enum Door { Open { seconds: u32 }, Lock }
    /// Asks whether the server is up.
    struct Ping;
}
contract!(Ping);
contract!(Door);

#[test]
fn a_union_of_objects_says_that_it_is_an_object() {
    let schema = mcp_schema::<Door>().unwrap();
    assert_eq!(schema["type"], "object");
    for (arguments, is_valid) in [
        (json!({"op": "Open", "seconds": 5}), true),
        (json!({"op": "Lock"}), true),
        (json!({"op": "Open", "seconds": -1}), false),
        (json!({"op": "Lock", "seconds": 5}), false),
    ] {
        assert_eq!(jsonschema::is_valid(&schema, &arguments), is_valid, "for {arguments}");
        assert_eq!(anteroom::decode_value::<Door>(&arguments).is_ok(), is_valid);
    }
    assert_eq!(mcp_schema::<Value>().unwrap(), json!({"type": "object"}));
    assert_eq!(mcp_schema::<BTreeMap<String, Value>>().unwrap()["type"], "object");
}

#[test]
fn a_unit_struct_is_a_tool_without_arguments() {
    let expected = json!({
        "type": "object", "description": "Asks whether the server is up.",
        "properties": {}, "required": [], "additionalProperties": false,
    });
    assert_eq!(mcp_schema::<Ping>().unwrap(), expected);
    assert_eq!(Provider::Anthropic.tool::<Ping>("test", "").unwrap()["input_schema"], expected);

    let request = Request::<Ping>::new((), Sources::new());
    let body = r#"{"stop_reason": "tool_use", "content": [{"type": "tool_use", "id": "1", "name": "test", "input": { }}]}"#;
    assert_eq!(outcome(request.check(Response::body(Provider::Anthropic, body))), "ok");
    assert_eq!(outcome(request.check(&json!({}))), "ok");
    assert!(request.check(&json!({"force": true})).is_err());
    let door = Request::<Door>::new((), Sources::new());
    assert!(outcome(door.check(&json!({}))).contains("missing_field"));
}

#[test]
fn members_have_no_boolean_schema_and_no_unknown_format() {
    types! { struct Awkward { any: Value, all: Vec<Value>, count: u32, host: IpAddr, id: uuid::Uuid } }
    assert_eq!(
        mcp_schema::<Awkward>().unwrap()["properties"],
        json!({
            "any": {},
            "all": {"type": "array", "items": {}},
            "count": {"type": "integer", "minimum": 0, "maximum": u32::MAX},
            "host": {"type": "string", "description": "Format: ip."},
            "id": {"type": "string", "format": "uuid"},
        })
    );
}

#[test]
fn a_type_that_arguments_cannot_hold_is_an_error() {
    types! { enum Mixed { Name, Object { a: bool } } }
    for schema in [mcp_schema::<Mixed>(), mcp_schema::<Vec<u8>>(), mcp_schema::<Option<Door>>()] {
        assert!(schema.unwrap_err().to_string().starts_with("MCP cannot take"));
    }
}

#[test]
fn a_tool_has_the_name_that_it_was_given_or_is_refused() {
    assert_eq!(
        mcp_tool::<Door>("house.door", "d").unwrap(),
        json!({"name": "house.door", "description": "d", "inputSchema": mcp_schema::<Door>().unwrap()})
    );
    assert!(mcp_tool::<Door>(&"n".repeat(128), "").is_ok());
    for name in ["", "the door", &"n".repeat(129)] {
        assert!(mcp_tool::<Door>(name, "").is_err(), "for {name}");
    }
}

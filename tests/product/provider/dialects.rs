use std::collections::{BTreeMap, BTreeSet};

use anteroom::inquiry::Inquiry;
use anteroom::provider::Provider::{self, *};
use anteroom::provider::mcp_schema;
use anteroom::tools::Tools;
use anteroom::types::{Int, List, Text, True};
use schemars::JsonSchema;
use serde_json::{Value, json};

use crate::support::{decodes, valid_inquiry};

types! {
    enum Size {
        /// Fits a hand.
        Small,
        Large,
    }
    #[serde(tag = "op")]
    enum Op { Move { by: Int<1, 9> }, Stop }
    struct Rich {
        zeta: Text<1, 9>,
        /// How big.
        size: Option<Size>,
        op: Op,
        yes: True,
        set: BTreeSet<u8>,
        pair: (i64, i64),
        list: List<f32, 2, 3>,
        id: uuid::Uuid,
        #[serde(skip_serializing_if = "Option::is_none")] note: Option<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")] tags: Vec<bool>,
    }
    struct Has<T> { items: Vec<T> }
    struct Node { children: Vec<Node> }
    struct Leafy { #[serde(default, skip_serializing_if = "Vec::is_empty")] children: Vec<Leafy> }
}

fn keywords(schema: &Value, all: &mut BTreeSet<String>) {
    for (keyword, inner) in schema.as_object().into_iter().flatten() {
        all.insert(keyword.clone());
        match (keyword.as_str(), inner) {
            ("properties" | "$defs", Value::Object(named)) => {
                named.values().for_each(|schema| keywords(schema, all))
            }
            ("anyOf" | "prefixItems", Value::Array(list)) => {
                list.iter().for_each(|schema| keywords(schema, all))
            }
            ("items", _) => keywords(inner, all),
            _ => {}
        }
    }
}

#[test]
fn each_dialect_sends_only_keywords_that_its_provider_documents() {
    let extra = [
        (OpenAi, "format maxItems maximum minItems minimum"),
        (Anthropic, "format"),
        (Bedrock, "format"),
        (Gemini, "maxItems maximum minItems minimum prefixItems"),
    ];
    for (provider, extra) in extra {
        let (schema, mut used) = (provider.schema::<Rich>().unwrap(), BTreeSet::new());
        keywords(&schema, &mut used);
        let expected = "additionalProperties anyOf description enum items properties required type"
            .split(' ')
            .chain(extra.split(' '));
        assert_eq!(used, expected.map(String::from).collect(), "for {provider:?}");
        let order: Vec<_> =
            schema["properties"].as_object().unwrap().keys().map(String::as_str).collect();
        assert_eq!(order.join(" "), "zeta size op yes set pair list id note tags");
        assert_eq!(
            schema["required"].as_array().unwrap().len(),
            if provider == OpenAi { 10 } else { 8 }
        );
    }
}

#[test]
fn a_bound_that_a_provider_cannot_take_moves_into_the_description() {
    let described = |provider: Provider, path: &str| {
        provider
            .schema::<Rich>()
            .unwrap()
            .pointer(&format!("/properties/{path}/description"))
            .cloned()
            .unwrap()
    };
    assert_eq!(described(OpenAi, "zeta"), "At least 1 character. At most 9 characters.");
    assert_eq!(described(OpenAi, "set"), "No item may repeat.");
    assert_eq!(described(OpenAi, "size/anyOf/0"), "\"Small\": Fits a hand.");
    assert_eq!(described(Anthropic, "op/anyOf/0/properties/by"), "At least 1. At most 9.");
    assert_eq!(described(Anthropic, "list"), "At least 2 items. At most 3 items.");
    assert_eq!(described(Gemini, "yes"), "Must be true.");
    assert_eq!(described(Gemini, "id"), "Format: uuid.");
}

#[test]
fn a_document_that_follows_a_dialect_decodes() {
    let rich = json!({
        "zeta": "a", "size": null, "op": {"op": "Move", "by": 1}, "yes": true, "set": [2, 1], "pair": [1, 2], "list": [0.1, 2],
        "id": "67e55044-10b1-426f-9247-bb680e5fe0c8", "note": null, "tags": [],
    });
    assert!(anteroom::decode_value::<Rich>(&rich).is_ok());
    for provider in [OpenAi, Anthropic, Gemini, Ollama] {
        let schema = provider.schema::<Rich>().unwrap();
        assert!(
            jsonschema::is_valid(&schema, &rich)
                && jsonschema::is_valid(&provider.schema::<Inquiry>().unwrap(), &valid_inquiry())
        );
        // Wherever a dialect allows null, so does the decoder.
        for name in rich.as_object().unwrap().keys() {
            let nulled = crate::support::changed(&rich, &[(&format!("/{name}"), json!(null))]);
            assert_eq!(
                jsonschema::is_valid(&schema, &nulled),
                anteroom::decode_value::<Rich>(&nulled).is_ok(),
                "for {name}"
            );
        }
    }
}

fn refusal<T: JsonSchema>(provider: Provider) -> String {
    provider.schema::<T>().map_or_else(|error| error.to_string(), |_| "ok".into())
}

#[test]
fn what_a_provider_cannot_express_is_an_error_with_the_path_and_a_way_out() {
    type Four<T> = Has<Has<Has<Has<T>>>>;
    types! {
        struct Options { a: Option<u8>, b: Option<u8>, c: Option<u8>, d: Option<u8> }
        struct Fifteen { a: Options, b: Options, c: Options, d: Option<u8>, e: Option<u8>, f: Option<u8> }
        struct Sixteen { most: Fifteen, last: Option<u8> }
        struct Lists { a: Omittable, b: Omittable, c: Omittable, d: Omittable }
        struct TwentyFour { a: Lists, b: Lists, c: Lists, d: Lists, e: Lists, f: Lists }
        struct Omittable { #[serde(default, skip_serializing_if = "Vec::is_empty")] list: Vec<u8> }
    }
    let cases = [
        (
            refusal::<Has<BTreeMap<String, u8>>>(OpenAi),
            "OpenAI's strict mode cannot take a map at /items/*: use a list of structs with a key and a value",
        ),
        (refusal::<Has<BTreeMap<u8, u8>>>(Anthropic), "a map at /items/*"),
        (refusal::<Has<BTreeMap<u8, u8>>>(Gemini), "ok"),
        (refusal::<Has<Value>>(OpenAi), "any shape at /items/*"),
        (refusal::<Has<(u8, bool)>>(Anthropic), "a tuple of unlike types at /items/*"),
        (refusal::<Op>(OpenAi), "a union at the root: wrap it"),
        (refusal::<Op>(Anthropic), "a union at the root"),
        (refusal::<Op>(Gemini), "ok"),
        (refusal::<Vec<u8>>(OpenAi), "anything but an object at the root"),
        (refusal::<Node>(Anthropic), "contains itself at /children/*"),
        (refusal::<Node>(Bedrock), "Bedrock cannot take a type that contains itself"),
        (refusal::<Has<Node>>(Gemini), "must contain itself at /items/*/children/*"),
        (refusal::<Has<Leafy>>(Gemini), "ok"),
        (refusal::<Fifteen>(Anthropic), "ok"),
        (refusal::<Sixteen>(Anthropic), "more than 15 unions at /last"),
        (refusal::<TwentyFour>(Anthropic), "more than 23 omittable fields at /f/d"),
        (refusal::<Four<Four<Has<Has<u8>>>>>(OpenAi), "ok"),
        (refusal::<Four<Four<Has<Has<Has<u8>>>>>>(OpenAi), "more than 10 levels"),
    ];
    for (actual, expected) in cases {
        assert!(actual.contains(expected), "{actual} is not {expected}");
    }
    assert_eq!(Gemini.tool::<Op>("f", "").unwrap_err().path(), "");
}

#[test]
fn recursion_goes_through_definitions_even_at_the_root() {
    for schema in [OpenAi.schema::<Node>(), Ollama.schema::<Node>(), mcp_schema::<Node>()] {
        let schema = schema.unwrap();
        assert_eq!(schema["properties"]["children"]["items"], json!({"$ref": "#/$defs/Root"}));
        assert!(!schema.to_string().contains("\"#\""));
        let nested = |leaf| json!({"children": [{"children": [leaf]}]});
        assert!(jsonschema::is_valid(&schema, &nested(json!({"children": []}))));
        assert!(!jsonschema::is_valid(&schema, &nested(json!({}))));
    }
    let schema = OpenAi.schema::<Has<Node>>().unwrap();
    assert_eq!(
        schema["$defs"]["Node"]["properties"]["children"]["items"],
        json!({"$ref": "#/$defs/Node"})
    );
    assert!(jsonschema::is_valid(&schema, &json!({"items": [{"children": [{"children": []}]}]})));
    assert!(!jsonschema::is_valid(&schema, &json!({"items": [{"children": [{}]}]})));
}

#[test]
fn each_fragment_carries_the_schema_where_its_api_wants_it() {
    let places = [
        (OpenAi, "/response_format/json_schema/schema", "/function/parameters"),
        (OpenAiResponses, "/text/format/schema", "/parameters"),
        (Anthropic, "/output_config/format/schema", "/input_schema"),
        (
            Gemini,
            "/generationConfig/responseJsonSchema",
            "/functionDeclarations/0/parametersJsonSchema",
        ),
        (Ollama, "/format", "/function/parameters"),
        (GeminiInteractions, "/response_format/schema", "/parameters"),
    ];
    for (provider, output, tool) in places {
        let schema = provider.schema::<Has<bool>>().unwrap();
        assert_eq!(
            json!(provider.output_fragment::<Has<bool>>("n").unwrap()).pointer(output),
            Some(&schema)
        );
        assert_eq!(provider.tool::<Has<bool>>("n", "d").unwrap().pointer(tool), Some(&schema));
    }
    assert_eq!(Ollama.output_fragment::<u8>("n").unwrap()["stream"], false);

    let schema = Bedrock.schema::<Has<bool>>().unwrap();
    let format = &Bedrock.output_fragment::<Has<bool>>("n").unwrap()["outputConfig"]["textFormat"];
    assert_eq!(
        format["structure"]["jsonSchema"],
        json!({"name": "n", "schema": schema.to_string()})
    );
    assert_eq!(
        Bedrock.tool::<Has<bool>>("n", "d").unwrap()["toolSpec"],
        json!({"name": "n", "description": "d", "strict": true, "inputSchema": {"json": schema}})
    );
    assert_eq!(
        Bedrock.tool_without_strict::<Has<bool>>("n", "").unwrap()["toolSpec"],
        json!({"name": "n", "inputSchema": {"json": schema}})
    );
}

#[test]
fn a_tool_name_is_sent_as_it_is_or_refused() {
    let is_taken = |provider: anteroom::provider::Provider, name: &str| {
        let tool = provider.tool::<Has<bool>>(name, "d");
        tool.inspect(|tool| assert!(tool.to_string().contains(name))).is_ok()
    };
    for name in ["", "orders cancel", "Page<Item>", "größe", &"n".repeat(129)] {
        assert!(!is_taken(Anthropic, name) && !is_taken(Gemini, name), "for {name}");
    }
    assert!(is_taken(Gemini, &"n".repeat(128)) && !is_taken(Anthropic, &"n".repeat(65)));
    assert!(is_taken(Gemini, "orders.cancel") && !is_taken(Anthropic, "orders.cancel"));
    assert!(is_taken(Anthropic, "2fa-reset") && !is_taken(Gemini, "2fa-reset"));
}

#[test]
fn recursive_types_with_like_names_stay_apart_and_keep_their_descriptions() {
    types! {
        struct Root { own: Vec<Root> }
        struct Top {
            /// The first.
            first: Root,
            more: Vec<Top>,
        }
    }
    let schema = OpenAi.schema::<Top>().unwrap();
    assert_eq!(
        schema["properties"]["first"],
        json!({"description": "The first.", "anyOf": [{"$ref": "#/$defs/Root"}]})
    );
    let top = |more| json!({"first": {"own": [{"own": []}]}, "more": more});
    assert!(jsonschema::is_valid(&schema, &top(json!([top(json!([]))]))));
    assert!(!jsonschema::is_valid(&schema, &top(json!([{"own": []}]))));
}

#[test]
fn a_count_that_llama_cpp_cannot_compile_is_described() {
    types! {
        struct Long { text: Text<3000, 4000>, list: List<bool, 2000, 2000>, fits: List<bool, 1, 1000> }
    }
    for schema in [OpenAi.schema::<Long>(), Ollama.schema::<Long>(), mcp_schema::<Long>()] {
        let members = &schema.unwrap()["properties"];
        let text = "At least 3000 characters. At most 4000 characters.";
        assert_eq!(members["text"], json!({"type": "string", "description": text}));
        let list = "At least 2000 items. At most 2000 items.";
        assert_eq!(
            members["list"],
            json!({"type": "array", "items": {"type": "boolean"}, "description": list})
        );
        assert_eq!(members["fits"]["maxItems"], 1000);
    }
}

#[test]
fn anthropic_gets_no_list_of_types_beside_an_enum() {
    types! {
        #[schemars(inline)]
        enum Side { Left, Right }
        struct Choices { yes: Option<True>, side: Option<Side> }
    }
    for schema in [Anthropic.schema::<Choices>(), mcp_schema::<Choices>()] {
        let or_null = |listed| json!({"anyOf": [listed, {"type": "null"}]});
        assert_eq!(
            schema.unwrap()["properties"],
            json!({
                "yes": or_null(json!({"type": "boolean", "enum": [true]})),
                "side": or_null(json!({"type": "string", "enum": ["Left", "Right"]})),
            })
        );
    }
}

#[test]
fn the_model_is_told_each_default() {
    fn yes() -> bool {
        true
    }
    fn large() -> Size {
        Size::Large
    }
    types! {
        struct Search {
            /// Whole words only.
            #[serde(default = "yes")] exact: bool,
            #[serde(default = "large")] size: Size,
            #[serde(default)] after: Option<bool>,
        }
    }
    let exported = anteroom::schema::<Search>();
    assert_eq!(exported["properties"]["exact"]["default"], true);
    assert_eq!(exported["required"], json!(["exact", "size", "after"]));
    let tool = Ollama.tool::<Search>("f", "").map(|tool| tool["function"]["parameters"].clone());
    let schemas = [OpenAi, Anthropic, Gemini, Ollama].map(Provider::schema::<Search>);
    for schema in schemas.into_iter().chain([tool, mcp_schema::<Search>()]) {
        let members = &schema.unwrap()["properties"];
        assert_eq!(members["exact"]["description"], "Whole words only. Default: true.");
        assert_eq!(members["size"]["description"], "\"Small\": Fits a hand. Default: \"Large\".");
        assert_eq!(members["after"].get("description"), None);
    }
}

#[test]
fn a_value_of_any_shape_keeps_its_description_and_lists_its_types_for_llama_cpp() {
    types! {
        struct Setting {
            /// The new value.
            to: Value,
        }
    }
    let to = |provider: Provider| provider.schema::<Setting>().unwrap()["properties"]["to"].clone();
    assert_eq!(to(Gemini), json!({"description": "The new value."}));
    let kinds = ["string", "number", "boolean", "null", "array", "object"];
    assert_eq!(to(Ollama), json!({"type": kinds, "description": "The new value."}));
}

#[test]
fn an_object_that_names_no_members_is_open_unless_it_is_an_empty_struct() {
    fn object(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "object"})
    }
    types! {
        struct Empty {}
        enum Outer { Nothing {}, Set { #[schemars(schema_with = "object")] to: Value } }
        #[serde(tag = "t", content = "c")]
        enum Adjacent { Nothing {}, Count(u8) }
        #[serde(tag = "t")]
        enum Inner { Set { #[schemars(schema_with = "object")] to: Value }, Add { n: u8 } }
        struct Call {
            #[schemars(schema_with = "object")] free: Value,
            #[schemars(extend("type" = ["object", "null"]))] maybe: Option<Value>,
            empty: Option<Empty>,
            outer: Outer,
            adjacent: Adjacent,
            inner: Inner,
        }
        struct Small { #[schemars(schema_with = "object")] free: Value, n: u8 }
    }
    let any = json!({"a": [1]});
    let call = json!({"free": any, "maybe": any, "empty": {}, "outer": {"Nothing": {}},
        "adjacent": {"t": "Nothing", "c": {}}, "inner": {"t": "Set", "to": any}});
    for (path, value, is_valid) in [
        ("/maybe", json!(null), true),
        ("/outer", json!({"Set": {"to": any}}), true),
        ("/empty", any.clone(), false),
        ("/outer/Nothing", any.clone(), false),
        ("/adjacent/c", any.clone(), false),
    ] {
        let sent = crate::support::changed(&call, &[(path, value)]);
        assert_eq!(anteroom::decode_value::<Call>(&sent).is_ok(), is_valid, "for {path}");
        let dialects = [mcp_schema::<Call>(), Gemini.schema::<Call>(), Ollama.schema::<Call>()];
        for schema in dialects.into_iter().flatten().chain([anteroom::schema::<Call>()]) {
            assert_eq!(jsonschema::is_valid(&schema, &sent), is_valid, "for {path}");
        }
    }
    decodes::<Small>(&[(r#"{"free": {"a": 1}, "n": -1}"#, "schema: invalid_value /n")]);
    for provider in [OpenAi, Anthropic] {
        assert!(refusal::<Small>(provider).contains("an object with any members at /free"));
        assert!(provider.tool_without_strict::<Small>("f", "").is_ok());
    }
}

#[test]
fn a_toolbox_over_the_limits_of_one_request_can_be_declared_without_strict_mode() {
    type O = Option<u8>;
    types! {
        struct Eight { a: O, b: O, c: O, d: O, e: O, f: O, g: O, h: O }
        struct Ping;
        struct Counts { by_name: BTreeMap<String, u8> }
    }
    contract!(Eight);
    contract!(Ping);
    contract!(Counts);
    macro_rules! pings {
        ($name:ident: $($variant:ident $tool:literal)*) => {
            anteroom::toolbox! { #[allow(dead_code)] enum $name { $($variant(Ping) as $tool),* } }
        };
    }
    pings!(Many: A "a" B "b" C "c" D "d" E "e" F "f" G "g" H "h" I "i" J "j" K "k" L "l" M "m" N "n"
        O "o" P "p" Q "q" R "r" S "s" T "t" U "u");
    anteroom::toolbox! { #[allow(dead_code)] enum Wide { A(Eight) as "a", B(Eight) as "b" } }
    anteroom::toolbox! { #[allow(dead_code)] enum Open { A(Ping) as "a", B(Counts) as "b" } }
    for (strict, loose, expected) in [
        (
            Many::declarations(Anthropic),
            Many::declarations_without_strict(Anthropic),
            "20 strict tools in one request",
        ),
        (
            Wide::declarations(Anthropic),
            Wide::declarations_without_strict(Anthropic),
            "15 unions in one request",
        ),
        (
            Open::declarations(OpenAiResponses),
            Open::declarations_without_strict(OpenAiResponses),
            r#"/by_name of the tool "b""#,
        ),
    ] {
        let refusal = strict.unwrap_err().to_string();
        assert!(refusal.contains(expected), "{refusal}");
        assert!(loose.unwrap().iter().all(|tool| tool["strict"] == false));
    }
    assert_eq!(Many::declarations(OpenAi).unwrap().len(), 21);
}

//! Rewrites the exported schema into the subset that a provider takes.
//!
//! Only keywords that a provider documents are sent. A dialect may ask for more than the decoder
//! does, never for less, so that whatever follows it and the described bounds decodes.

mod keywords;
mod pattern;
mod provider;
mod size;

use serde_json::{Value, json};

pub(crate) use self::provider::Dialect;
pub use self::provider::DialectError;
use self::provider::Result;
pub(crate) use self::size::check_request;
use super::document::{Object, definition_name, prune, resolve, strings, types};

pub(crate) fn translate(schema: &Value, dialect: Dialect, is_tool: bool) -> Result<Value> {
    let mut writer = Writer {
        dialect,
        root: schema,
        path: String::new(),
        open: vec![("#", 0)],
        omittable: 0,
        recursive: Vec::new(),
        nodes: 0,
    };
    let mut root = writer.node(schema)?;
    // llama.cpp refuses `"$ref": "#"`, so a root that contains itself is a definition too.
    let definitions =
        writer.recursive.into_iter().map(|Definition { reference, name, written }| {
            (name, if reference == "#" { root.clone() } else { written })
        });
    let definitions: Object = definitions.collect();
    if let Some(root) = root.as_object_mut() {
        root.insert("$defs".into(), definitions.into());
        if is_tool && types(root) == ["null"] {
            declare_no_arguments(root);
        }
    }
    if dialect == Dialect::Mcp {
        declare_object(&mut root);
    }
    let is_object = root.get("type").is_some_and(|kind| kind == "object");
    if !is_object && (is_tool || dialect.is_closed()) {
        let problem =
            if root.get("anyOf").is_some() { "a union" } else { "anything but an object" };
        return Err(dialect.refuse(
            "",
            problem,
            "wrap it in a struct with one field, or offer each variant as a tool",
        ));
    }
    prune(&mut root);
    size::check(&mut root, dialect)?;
    Ok(root)
}

/// A unit struct is null in JSON, but a call without arguments carries `{}`.
fn declare_no_arguments(root: &mut Object) {
    root.extend([
        ("type".into(), "object".into()),
        ("properties".into(), json!({})),
        ("required".into(), json!([])),
        ("additionalProperties".into(), false.into()),
    ]);
}

/// An MCP client refuses every tool of a server if one root does not say `"type": "object"`.
fn declare_object(root: &mut Value) {
    fn is_object(schema: &Value, root: &Value, depth: usize) -> bool {
        let inner = |inner| depth > 0 && is_object(inner, root, depth - 1);
        match (schema.get("$ref").and_then(Value::as_str), schema.get("anyOf")) {
            (Some(reference), _) => resolve(root, reference).is_some_and(inner),
            (_, Some(Value::Array(branches))) => branches.iter().all(inner),
            _ => schema.get("type").map_or(schema.get("enum").is_none(), |kind| kind == "object"),
        }
    }
    let is_taken = is_object(root, root, MAX_INDIRECTIONS);
    if let Some(root) = root.as_object_mut().filter(|_| is_taken) {
        root.shift_insert(0, "type".into(), "object".into());
    }
}

/// Unions and references that are followed from the root. An untagged enum can name itself.
const MAX_INDIRECTIONS: usize = 8;

/// Nodes after which inlining stops. It is beyond what any provider takes, and shared types can
/// multiply without end.
const MAX_NODES: usize = 50_000;

/// Definitions are written out where they are used, since providers differ most in what they allow
/// beside a reference. Only a type that contains itself stays one.
struct Writer<'s> {
    dialect: Dialect,
    root: &'s Value,
    path: String,
    /// The references being written out, each with the value of `omittable` when it began.
    open: Vec<(&'s str, usize)>,
    /// How many members on the way here may be left out.
    omittable: usize,
    recursive: Vec<Definition<'s>>,
    nodes: usize,
}

/// A type that contains itself.
struct Definition<'s> {
    reference: &'s str,
    name: String,
    written: Value,
}

impl Definition<'_> {
    fn link(&self) -> Object {
        Object::from_iter([("$ref".into(), format!("#/$defs/{}", self.name).into())])
    }
}

impl<'s> Writer<'s> {
    fn refuse<T>(&self, problem: &str, way_out: &'static str) -> Result<T> {
        Err(self.dialect.refuse(&self.path, problem, way_out))
    }

    fn below(&mut self, segment: &str, schema: &'s Value) -> Result<Value> {
        let length = self.path.len();
        self.path.push_str(&format!("/{}", segment.replace('~', "~0").replace('/', "~1")));
        let written = self.node(schema);
        self.path.truncate(length);
        written
    }

    fn node(&mut self, schema: &'s Value) -> Result<Value> {
        self.nodes += 1;
        if self.nodes > MAX_NODES {
            return self.refuse("so large a schema", "split the contract");
        }
        let has_shape = |s: &&Object| {
            ["type", "enum", "const", "$ref", "anyOf", "oneOf"].iter().any(|k| s.contains_key(*k))
        };
        let Some(schema) = schema.as_object().filter(has_shape) else { return self.any(schema) };
        let mut written = match (
            schema.get("$ref").and_then(Value::as_str),
            schema.get("anyOf").or(schema.get("oneOf")),
        ) {
            (Some(reference), _) => self.reference(reference)?,
            (_, Some(Value::Array(branches))) => self.union(branches)?,
            _ => self.plain(schema)?,
        };
        keywords::carry(schema, &mut written, self.dialect);
        // OpenAI and Gemini take nothing beside a reference, not even a description.
        if let Some(reference) = written.get("$ref").filter(|_| written.len() > 1) {
            written.insert("anyOf".into(), json!([{"$ref": reference}]));
            written.shift_remove("$ref");
        }
        Ok(written.into())
    }

    fn any(&self, schema: &Value) -> Result<Value> {
        if self.dialect.is_closed() || *schema == false {
            return self
                .refuse("a value of any shape", "give it a type, or take it as JSON in a string");
        }
        let mut written = Object::new();
        // llama.cpp reads `{}` as any object.
        if self.dialect == Dialect::Ollama {
            let kinds = json!(["string", "number", "boolean", "null", "array", "object"]);
            written.insert("type".into(), kinds);
        }
        if let Some(schema) = schema.as_object() {
            keywords::carry(schema, &mut written, self.dialect);
        }
        Ok(written.into())
    }

    fn reference(&mut self, reference: &'s str) -> Result<Object> {
        if let Some((_, omittable)) = self.open.iter().find(|(open, _)| *open == reference) {
            return match self.dialect {
                Dialect::Anthropic | Dialect::Bedrock | Dialect::OllamaTool => self.refuse(
                    "a type that contains itself",
                    "use a flat list whose items name their parent, or a type for each level",
                ),
                Dialect::Gemini if *omittable == self.omittable => self.refuse(
                    "a type that must contain itself",
                    "give the recursive field `default` and `skip_serializing_if`",
                ),
                _ => Ok(self.define(reference)),
            };
        }
        if let Some(known) = self.recursive.iter().find(|known| known.reference == reference) {
            return Ok(known.link());
        }
        self.open.push((reference, self.omittable));
        let written = self.node(resolve(self.root, reference).unwrap_or(&Value::Bool(true)))?;
        self.open.pop();
        match (self.recursive.iter_mut().find(|known| known.reference == reference), written) {
            (Some(definition), written) => {
                definition.written = written;
                Ok(definition.link())
            }
            (None, Value::Object(written)) => Ok(written),
            (None, _) => Ok(Object::new()),
        }
    }

    /// A link to a type that is still being written, under a name that no other type has.
    fn define(&mut self, reference: &'s str) -> Object {
        if let Some(known) = self.recursive.iter().find(|known| known.reference == reference) {
            return known.link();
        }
        let name = definition_name(reference).unwrap_or_else(|| "Root".into());
        let mut name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        while self.recursive.iter().any(|known| known.name == name) {
            name.push('2');
        }
        let definition = Definition { reference, name, written: Value::Null };
        let link = definition.link();
        self.recursive.push(definition);
        link
    }

    fn union(&mut self, branches: &'s [Value]) -> Result<Object> {
        let mut all = Vec::new();
        for branch in branches {
            match self.node(branch)? {
                Value::Object(mut inner) if inner.len() == 1 && inner.contains_key("anyOf") => {
                    all.extend(
                        inner.values_mut().filter_map(Value::as_array_mut).flat_map(std::mem::take),
                    );
                }
                other => all.push(other),
            }
        }
        Ok(match <[Value; 1]>::try_from(keywords::merge_names(all)) {
            Ok([Value::Object(only)]) => only,
            Ok(all) => Object::from_iter([("anyOf".into(), all.to_vec().into())]),
            Err(all) => Object::from_iter([("anyOf".into(), all.into())]),
        })
    }

    fn plain(&mut self, schema: &'s Object) -> Result<Object> {
        let mut written: Object =
            schema.get_key_value("type").map(|(k, v)| (k.clone(), v.clone())).into_iter().collect();
        if types(schema).contains(&"object") {
            self.object(schema, &mut written)?;
        }
        if let Some(Value::Array(items)) = schema.get("prefixItems") {
            let items =
                items.iter().enumerate().map(|(at, item)| self.below(&at.to_string(), item));
            let mut items = items.collect::<Result<Vec<_>>>()?;
            if matches!(self.dialect, Dialect::Gemini | Dialect::Mcp) {
                written.insert("prefixItems".into(), items.into());
            } else {
                items.dedup();
                let Ok([alike]) = <[Value; 1]>::try_from(items) else {
                    return self
                        .refuse("a tuple of unlike types", "use a struct with named fields");
                };
                written.insert("items".into(), alike);
            }
        } else if types(schema).contains(&"array") {
            written.insert(
                "items".into(),
                self.below("*", schema.get("items").unwrap_or(&Value::Bool(true)))?,
            );
        }
        Ok(written)
    }

    fn object(&mut self, schema: &'s Object, written: &mut Object) -> Result<()> {
        let patterned = schema
            .get("patternProperties")
            .and_then(Value::as_object)
            .and_then(|p| p.values().next());
        let rest =
            match schema.get("additionalProperties").filter(|rest| **rest != false).or(patterned) {
                Some(rest) if self.dialect.is_closed() || self.dialect == Dialect::OllamaTool => {
                    let problem = if rest == true { "an object with any members" } else { "a map" };
                    return self.refuse(problem, "use a list of structs with a key and a value");
                }
                Some(rest) => self.below("*", rest)?,
                None => false.into(),
            };
        let (mut members, mut required) = (Object::new(), Vec::new());
        for (name, member) in
            schema.get("properties").and_then(Value::as_object).into_iter().flatten()
        {
            let is_omittable = !strings(schema.get("required")).any(|other| other == name);
            self.omittable += usize::from(is_omittable);
            members.insert(name.clone(), self.below(name, member)?);
            self.omittable -= usize::from(is_omittable);
            // Strict mode knows no omission. The model sends null for an `Option`, or else the empty value.
            if !is_omittable || self.dialect == Dialect::OpenAi {
                required.push(name.clone());
            }
        }
        written.extend([
            ("properties".into(), members.into()),
            ("required".into(), required.into()),
            ("additionalProperties".into(), rest),
        ]);
        Ok(())
    }
}

//! Ordinary, valid input is accepted in every serde form, with the value that serde_json gives.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::Debug;

use anteroom::types::Int;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};
use uuid::Uuid;

use crate::support::{Decodable, decodes};

types! {
    pub struct Point { x: i8, y: i8 }
    pub struct Unit;
    pub struct Couple(u8, String);
    pub enum External { Unit, New(u8), Tuple(u8, bool), Struct { a: u8 } }
    #[serde(tag = "type", rename_all = "snake_case")]
    pub enum Internal { Unit, New(Point), Empty(Unit), Struct { a: Int<1, 9>, next: Option<Box<Internal>> }, Inner(Second) }
    #[serde(tag = "op")]
    pub enum Second { Add { n: u8 }, Clear }
    #[serde(tag = "t", content = "c")]
    pub enum Adjacent { Unit, New(u8), Tuple(u8, bool), Struct { a: u8 } }
    #[serde(untagged)]
    pub enum Untagged { Number(u8), Text(String), List(Vec<Untagged>), Point(Point), Named { name: String } }
    #[serde(rename_all = "camelCase")]
    pub struct Omittable {
        #[serde(skip_serializing_if = "Option::is_none")]
        first_note: Option<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        tags: Vec<u8>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        urgent: bool,
    }
    pub struct Flattened { id: u8, #[serde(flatten)] rest: Omittable, #[serde(flatten)] op: Second }
    pub struct FlatExternal { id: u8, #[serde(flatten)] one: Either }
    pub enum Either { Left(u8), Right { b: bool } }
    pub struct FlatMap { id: u8, #[serde(flatten)] rest: BTreeMap<String, bool> }
    pub struct Tree { name: char, children: Vec<Tree> }
}

#[track_caller]
fn same<T: Decodable + PartialEq + Debug>(texts: &[&str]) {
    let schema = jsonschema::validator_for(&anteroom::schema::<T>()).unwrap();
    for json in texts {
        assert_eq!(
            anteroom::decode::<T>(json.as_bytes()),
            Ok(serde_json::from_str(json).unwrap()),
            "for {json}"
        );
        assert!(schema.is_valid(&serde_json::from_str(json).unwrap()), "the schema refuses {json}");
    }
}

#[test]
fn every_enum_representation_is_read() {
    same::<External>(&[
        r#""Unit""#,
        r#"{"New":1}"#,
        r#"{"Tuple":[1,true]}"#,
        r#"{"Struct":{"a":1}}"#,
    ]);
    same::<Internal>(&[
        r#"{"type":"unit"}"#,
        r#"{"type":"empty"}"#,
        r#"{"y":2,"type":"new","x":-1}"#,
        r#"{"type":"struct","a":1,"next":{"type":"struct","a":2,"next":null}}"#,
        r#"{"n":1,"op":"Add","type":"inner"}"#,
    ]);
    same::<Adjacent>(&[
        r#"{"t":"Unit"}"#,
        r#"{"c":1,"t":"New"}"#,
        r#"{"t":"Tuple","c":[1,true]}"#,
        r#"{"t":"Struct","c":{"a":1}}"#,
    ]);
    same::<Untagged>(&["1", r#""a""#, r#"[1,["b",{"x":1,"y":2}]]"#, r#"{"name":"n"}"#]);
    same::<Result<u8, String>>(&[r#"{"Ok":1}"#, r#"{"Err":"no"}"#]);
}

#[test]
fn structs_tuples_and_scalars_are_read() {
    same::<Tree>(&[r#"{"children":[{"name":"ö","children":[]}],"n\u0061me":"\n"}"#]);
    same::<(Unit, Couple, [u8; 2], (), VecDeque<bool>)>(&[
        r#"[null,[1,"a"],[1,2],null,[true,false]]"#,
    ]);
    same::<(u128, i128, u64, i64, u16, i16, u32, i32)>(&[
        "[18446744073709551615,-9223372036854775808,0,0,1,-1,2,-2]",
    ]);
    same::<std::time::Duration>(&[r#"{"secs":1,"nanos":2}"#]);
    same::<std::ffi::CString>(&["[97,98]"]);
}

#[test]
fn an_omittable_member_may_be_absent_or_empty_also_when_flattened() {
    let forms = [
        "",
        r#""firstNote":null,"tags":[],"urgent":false,"#,
        r#""urgent":true,"tags":[1],"firstNote":"","#,
    ];
    for members in forms {
        same::<Omittable>(&[&format!("{{{}}}", members.trim_end_matches(','))]);
        let flat = format!(r#"{{{members}"id":1,"op":"Add","n":2}}"#);
        same::<Vec<Flattened>>(&[&format!("[{flat},{flat}]")]);
    }
    decodes::<Flattened>(&[
        (r#"{"id":1,"op":"Clear","other":null}"#, "schema: unknown_field /other"),
        (r#"{"id":1,"op":"Clear","n":1}"#, "schema: unknown_field /n"),
        (r#"{"id":1,"op":"Clear","tags":null}"#, "schema: wrong_type /tags"),
    ]);
}

#[test]
fn an_omittable_member_of_a_flattened_option_is_kept_only_with_its_group() {
    types! {
        struct Group { n: u8, #[serde(default, skip_serializing_if = "String::is_empty")] tags: String }
        struct Outer { #[serde(flatten)] group: Option<Group> }
    }
    same::<Vec<Outer>>(&[r#"[{"n":1,"tags":""},{}]"#]);
    types! { struct AllOmittable { #[serde(flatten)] group: Option<Omittable> } }
    same::<AllOmittable>(&[r#"{"firstNote":null,"tags":[]}"#]);
    decodes::<Vec<Outer>>(&[(
        r#"[{"n":1,"tags":""},{"tags":""}]"#,
        "schema: invalid_value /1/tags",
    )]);
}

#[test]
fn a_default_that_is_not_empty_may_be_spelled_out_and_hides_nothing() {
    types! {
        #[derive(Default)]
        enum Level { #[default] #[serde(alias = "Usual")] Normal, High }
        #[derive(Default)]
        struct Options { depth: u8 }
        struct Job {
            #[serde(default, skip_serializing_if = "is_default")] level: Level,
            #[serde(default, skip_serializing_if = "is_default")] options: Options,
        }
    }
    fn is_default<T: Default + PartialEq>(value: &T) -> bool {
        *value == T::default()
    }
    same::<Job>(&[r#"{"level":"Normal","options":{"depth":0}}"#, r#"{"level":"High"}"#]);
    decodes::<Job>(&[
        (r#"{"options":{"depth":0,"root":true}}"#, "schema: unknown_field /options/root"),
        (r#"{"level":"Usual"}"#, "schema: invalid_value /level"),
    ]);
}

#[test]
fn members_that_go_one_way_only_follow_the_reading_side() {
    types! {
        struct Login { #[serde(skip_serializing)] password: String, #[serde(skip_deserializing)] seen: u8, #[serde(skip)] cache: u8 }
        struct Renamed { #[serde(rename(serialize = "out", deserialize = "in"))] n: u8 }
    }
    same::<Login>(&[r#"{"password":"p"}"#]);
    same::<Renamed>(&[r#"{"in":3}"#]);
    decodes::<Login>(&[
        ("{}", "schema: missing_field /password"),
        (r#"{"password":"p","seen":1}"#, "schema: unknown_field /seen"),
    ]);
}

#[test]
fn flattened_enums_and_maps_are_read() {
    same::<FlatExternal>(&[r#"{"id":1,"Left":2}"#, r#"{"Right":{"b":true},"id":1}"#]);
    same::<FlatMap>(&[r#"{"z":true,"id":1,"a":false}"#]);
    decodes::<FlatExternal>(&[(
        r#"{"id":1,"Left":2,"Right":{"b":true}}"#,
        "schema: invalid_value",
    )]);
    decodes::<FlatMap>(&[(r#"{"id":1,"z":1}"#, "schema: wrong_type /z")]);
}

#[test]
fn maps_are_read_in_any_order_and_size_with_any_key() {
    for size in [0, 1, 31, 32, 33, 200] {
        let members: Value = (0..size).rev().map(|n| (n.to_string(), json!(n))).collect();
        same::<HashMap<String, u8>>(&[&members.to_string()]);
        same::<BTreeMap<u8, u8>>(&[&members.to_string()]);
        let mut with_id = members
            .as_object()
            .unwrap()
            .keys()
            .map(|key| (key.clone(), json!(true)))
            .collect::<Value>();
        with_id["id"] = json!(1);
        same::<FlatMap>(&[&with_id.to_string()]);
    }
    types! {
        #[derive(Eq, PartialOrd, Ord)] enum Side { Left, Right }
        #[derive(Eq, PartialOrd, Ord)] struct Key(i8);
    }
    same::<BTreeMap<Side, u8>>(&[r#"{"Right":1,"Left":2}"#]);
    same::<BTreeMap<Key, u8>>(&[r#"{"1":1,"-1":2}"#]);
    same::<BTreeMap<bool, u8>>(&[r#"{"true":1,"false":2}"#]);
    decodes::<BTreeMap<u8, u8>>(&[(
        r#"{"01":1,"x":1,"2":256}"#,
        "schema: invalid_value /01, invalid_value /x, invalid_value /2",
    )]);
}

#[test]
fn a_struct_with_many_members_in_any_order_drops_none() {
    for extra in [1, 31, 32, 40] {
        let mut sent: Value = (0..extra).map(|n| (format!("k{n}"), json!(null))).collect();
        (sent["y"], sent["x"]) = (json!(1), json!(2));
        assert_eq!(crate::support::rejection::<Point>(sent.to_string()).findings().len(), extra);
    }
}

const UPPER: &str = "67E55044-10B1-426F-9247-BB680E5FE0C8";

#[test]
fn a_type_may_respell_its_string() {
    same::<Vec<Uuid>>(&[&format!(r#"["{UPPER}"]"#)]);
    same::<HashMap<Uuid, u8>>(&[&format!(
        r#"{{"{UPPER}":1,"00000000-0000-0000-0000-00000000000A":2}}"#
    )]);
    same::<std::net::Ipv6Addr>(&[r#""0:0:0:0:0:0:0:1""#]);
    let lower = UPPER.to_lowercase();
    assert!(
        anteroom::decode::<HashMap<Uuid, u8>>(format!(r#"{{"{UPPER}":1,"{lower}":2}}"#).as_bytes())
            .is_err()
    );
    assert!(
        anteroom::decode::<HashSet<Uuid>>(format!(r#"["{UPPER}","{lower}"]"#).as_bytes()).is_err()
    );
}

/// Like a timestamp, it comes back with other digits than it was sent with.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, schemars::JsonSchema)]
struct Stamp(#[schemars(with = "String")] u32);

impl Serialize for Stamp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{:08}", self.0))
    }
}

impl<'de> Deserialize<'de> for Stamp {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(serde::de::Error::custom)
    }
}

types! {
    #[derive(Eq, PartialOrd, Ord, Hash)]
    enum Colour { Red, Green, Blue }
    #[derive(Eq, PartialOrd, Ord, Hash)]
    struct Member {
        colour: Colour,
        id: Option<Uuid>,
        at: Option<Stamp>,
        count: Option<u8>,
        flag: bool,
        inner: BTreeSet<i8>,
        #[serde(skip_serializing_if = "Option::is_none")]
        note: Option<String>,
    }
}

#[test]
fn a_set_may_come_in_any_order_whatever_its_values_change_on_the_way_back() {
    same::<HashSet<u8>>(&["[5,4,3,2,1,0]", "[]"]);
    same::<BTreeSet<Option<u8>>>(&["[0,null]"]);
    same::<BTreeSet<(u8, u8)>>(&["[[2,1],[1,2],[0,3]]"]);
    same::<BTreeSet<BTreeSet<u8>>>(&["[[4,3],[2,1],[9]]"]);
    same::<BTreeSet<Stamp>>(&[r#"["3","2","1"]"#]);
    let base =
        json!({"colour": "Red", "id": null, "at": null, "count": null, "flag": false, "inner": []});
    let variations = [
        json!({}),
        json!({"note": null}),
        json!({"id": UPPER}),
        json!({"at": "7"}),
        json!({"inner": [2, 1]}),
    ];
    for variation in variations {
        let mut members = Vec::new();
        for (colour, count, flag) in [
            ("Blue", 2, true),
            ("Green", 2, true),
            ("Red", 2, true),
            ("Red", 2, false),
            ("Red", 1, false),
        ] {
            let mut member = crate::support::changed(
                &base,
                &[("/colour", json!(colour)), ("/count", json!(count)), ("/flag", json!(flag))],
            );
            member.as_object_mut().unwrap().extend(variation.as_object().unwrap().clone());
            members.push(member);
        }
        let text = json!(members).to_string();
        same::<BTreeSet<Member>>(&[&text]);
        same::<HashSet<Member>>(&[&text]);
        members[3]["extra"] = json!(1);
        decodes::<BTreeSet<Member>>(&[(
            &json!(members).to_string(),
            "schema: unknown_field /3/extra",
        )]);
    }
    let zero_and_null = json!([crate::support::changed(&base, &[("/count", json!(0))]), base]);
    same::<BTreeSet<Member>>(&[&zero_and_null.to_string()]);
}

#[test]
fn an_untagged_variant_that_would_drop_or_default_a_member_is_refused() {
    types! {
        #[serde(untagged)]
        enum Loose { Short { x: u8 }, Long { x: u8, y: Vec<u8> } }
        #[serde(untagged)]
        enum Eager { Long { x: u8, y: Option<u8> }, Short { x: u8 } }
        #[serde(untagged)]
        enum Sparse { Named { name: String }, Flat { id: u8, #[serde(flatten)] rest: Omittable } }
    }
    decodes::<Loose>(&[
        (r#"{"x":1,"y":[2]}"#, "schema: invalid_value /y"),
        (r#"{"x":1,"y":[]}"#, "schema: invalid_value /y"),
    ]);
    decodes::<Eager>(&[(r#"{"x":1}"#, "schema: invalid_value"), (r#"{"x":1,"y":null}"#, "ok")]);
    decodes::<Sparse>(&[(r#"{"id":1,"urgent":false}"#, "ok")]);
    same::<Sparse>(&[r#"{"id":1,"tags":[],"firstNote":null}"#]);
}

#[test]
fn a_lenient_deserializer_cannot_coerce() {
    types! {
        struct Lenient {
            #[serde(deserialize_with = "number")] n: u8,
            #[serde(deserialize_with = "clamped")] f: f64,
            #[serde(deserialize_with = "always")] b: bool,
            #[serde(deserialize_with = "spelled")] s: String,
        }
    }
    fn number<'de, D: Deserializer<'de>>(d: D) -> Result<u8, D::Error> {
        Value::deserialize(d).map(|value| value.as_u64().map_or(8, |n| n.min(9) as u8))
    }
    fn clamped<'de, D: Deserializer<'de>>(d: D) -> Result<f64, D::Error> {
        f64::deserialize(d).map(|f| f.min(1.0))
    }
    fn always<'de, D: Deserializer<'de>>(d: D) -> Result<bool, D::Error> {
        bool::deserialize(d).map(|_| true)
    }
    fn spelled<'de, D: Deserializer<'de>>(d: D) -> Result<String, D::Error> {
        Value::deserialize(d).map(|value| value.as_str().map_or(value.to_string(), String::from))
    }
    decodes::<Lenient>(&[
        (r#"{"n":8,"f":1,"b":true,"s":""}"#, "ok"),
        (r#"{"n":"8","f":1,"b":true,"s":""}"#, "schema: wrong_type /n"),
        (r#"{"n":10,"f":1,"b":true,"s":""}"#, "schema: invalid_value /n"),
        (r#"{"n":8,"f":1.5,"b":true,"s":""}"#, "schema: invalid_value /f"),
        (r#"{"n":8,"f":1,"b":false,"s":""}"#, "schema: invalid_value /b"),
        (r#"{"n":8,"f":1,"b":true,"s":1}"#, "schema: wrong_type /s"),
    ]);
}

#[test]
fn a_lenient_deserializer_cannot_hide_behind_a_skipped_member() {
    types! {
        struct Lenient { #[serde(default, deserialize_with = "or_none", skip_serializing_if = "Option::is_none")] n: Option<u8> }
    }
    fn or_none<'de, D: Deserializer<'de>>(d: D) -> Result<Option<u8>, D::Error> {
        Ok(u8::deserialize(d).ok())
    }
    decodes::<Lenient>(&[(r#"{"n":3}"#, "ok"), (r#"{"n":300}"#, "schema: invalid_value /n")]);
}

#[test]
fn the_value_under_a_respelled_key_is_compared_like_any_other() {
    decodes::<BTreeMap<Uuid, BTreeSet<u8>>>(&[(
        &format!(r#"{{"{UPPER}":[1,1]}}"#),
        &format!("schema: invalid_value /{UPPER}"),
    )]);
    type ByAddress = BTreeMap<std::net::Ipv6Addr, BTreeSet<u8>>;
    same::<ByAddress>(&[r#"{"0:0::3":[3],"::4":[1],"0::2":[2,1],"0:0:0::1":[1]}"#]);
    decodes::<ByAddress>(&[(r#"{"0::2":[2],"0::1":[1,1]}"#, "schema: invalid_value /0::1")]);
}

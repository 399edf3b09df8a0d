//! A toolbox gives each call the verdict of its own tool's request. A retry passes nothing more, and
//! is marked. Two calls share an operation id only if they ask for the same.
//!
//! Each line is a tool's name, a space and the arguments. An empty line ends a turn.

#![no_main]

use std::collections::HashMap;
use std::sync::LazyLock;

use anteroom::evidence::Evidence;
use anteroom::provider::{Provider, ToolCall, ToolResult};
use anteroom::testing::MARKER;
use anteroom::tools::Toolbox;
use anteroom::types::{Int, List};
use anteroom::{
    Action, Checked, Contract, Fault, Findings, Found, Pointer, Rejection, Request, Sources, Stage,
};
use anteroom_fuzz::{assert_clean, contract};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, JsonSchema)]
struct Find {
    order: Found<u32>,
}
contract!(Find, "find");

#[derive(Serialize, Deserialize, JsonSchema)]
struct Ship {
    to: String,
    items: List<Int<1, 9>, 1, 3>,
}
contract!(Ship, "ship");

impl Action for Ship {
    type Facts = ();
    type Principal = ();

    fn verify(&self, (): &(), (): &(), _: &mut Findings) {}
    fn authorize(&self, (): &(), (): &(), _: &Evidence) -> Result<(), Fault> {
        Ok(())
    }
}

anteroom::toolbox! { enum Tool { Find(Find), Ship(Ship), Express(Ship) as "express" } }

static SOURCES: LazyLock<Sources> =
    LazyLock::new(|| Sources::new().user("m", format!("Where is order 42, {MARKER}?")));

#[derive(Debug, PartialEq)]
struct Passed {
    tool: &'static str,
    proposal: String,
    flags: usize,
}

fn passed<C: Contract>(tool: &'static str, checked: &Checked<C>) -> Passed {
    let proposal = serde_json::to_string(checked.proposal()).unwrap();
    Passed { tool, proposal, flags: checked.flags().len() }
}

/// What passed, its operation id, and whether it is marked as repaired.
fn open(tool: &Tool) -> (Passed, String, bool) {
    fn parts<C: Contract>(tool: &'static str, checked: &Checked<C>) -> (Passed, String, bool) {
        let operation = checked.request().operation().unwrap().into();
        (passed(tool, checked), operation, !checked.repaired().is_empty())
    }
    match tool {
        Tool::Find(checked) => parts("find", checked),
        Tool::Ship(checked) => parts("ship", checked),
        Tool::Express(checked) => parts("express", checked),
    }
}

/// The verdict without a toolbox. An unknown tool has none.
fn alone(call: &ToolCall) -> Option<Result<Passed, Rejection>> {
    fn check<C: Contract<Context = ()>>(
        tool: &'static str,
        call: &ToolCall,
    ) -> Result<Passed, Rejection> {
        let checked = Request::<C>::new((), SOURCES.clone()).check(call.argument_bytes())?;
        Ok(passed(tool, &checked))
    }
    match call.name() {
        "find" => Some(check::<Find>("find", call)),
        "ship" => Some(check::<Ship>("ship", call)),
        "express" => Some(check::<Ship>("express", call)),
        _ => None,
    }
}

/// Only a first attempt is told which option would let it pass, so that part is left out.
fn faults(rejection: &Rejection) -> Vec<(&Pointer, &str, Option<&str>)> {
    let findings = rejection.findings().iter();
    findings
        .map(|it| (it.path(), it.code(), it.message().split("; the response would").next()))
        .collect()
}

fn call(line: &[u8]) -> ToolCall {
    let mut parts = line.splitn(2, |&byte| byte == b' ');
    let name = String::from_utf8_lossy(parts.next().unwrap_or_default());
    ToolCall::new(name, None, parts.next().unwrap_or_default())
}

anteroom_fuzz::target!(fuzz);

fn fuzz(data: &[u8]) {
    let mut tools = Toolbox::<Tool>::new("intent", (), SOURCES.clone());
    let lines: Vec<_> = data.split(|&byte| byte == b'\n').collect();
    let (mut operations, mut proposals) = (HashMap::new(), HashMap::new());
    // The tools that an earlier turn had refused, and whether that was the tool's last call.
    let mut refused = HashMap::<String, bool>::new();
    for turn in lines.split(|line| line.is_empty()).filter(|turn| !turn.is_empty()) {
        let calls: Vec<_> = turn.iter().map(|line| call(line)).collect();
        let verdicts = tools.check_all(&calls);
        assert!(verdicts.iter().map(|(call, _)| *call).eq(&calls));
        for (call, verdict) in &verdicts {
            let history = refused.get(call.name()).copied();
            match (verdict, alone(call)) {
                (Ok(tool), Some(Ok(expected))) => {
                    let (actual, operation, is_repaired) = open(tool);
                    assert_eq!(actual, expected);
                    assert!(history.is_some() || !is_repaired, "a first attempt is marked");
                    assert!(
                        is_repaired || history != Some(true) || calls.len() > 1,
                        "a retry is not marked"
                    );
                    let asked = (actual.tool, actual.proposal);
                    assert_eq!(
                        *operations.entry(asked.clone()).or_insert(operation.clone()),
                        operation
                    );
                    assert_eq!(*proposals.entry(operation).or_insert(asked.clone()), asked);
                }
                (Ok(_), _) => panic!("the toolbox passed what its tool refuses"),
                (Err(actual), None) => assert_eq!(actual.findings()[0].code(), "unknown_tool"),
                (Err(actual), Some(_)) if actual.stage() == Stage::Repair => {
                    assert!(history.is_some(), "a first attempt has drifted");
                }
                (Err(actual), Some(expected)) => {
                    assert_eq!(faults(actual), faults(&expected.unwrap_err()));
                }
            }
        }
        // A lookup has no retries.
        for (call, verdict) in verdicts.iter().filter(|(call, _)| call.name() != "find") {
            match verdict {
                Ok(_) => refused.get_mut(call.name()).into_iter().for_each(|last| *last = false),
                Err(rejection) => {
                    refused.insert(call.name().into(), rejection.stage().is_retryable());
                }
            }
        }
        // Writing these out takes longer than a check, so one call of a turn stands for all.
        if let Some((call, Err(rejection))) = verdicts.last() {
            assert_clean(rejection);
            let messages = Provider::OpenAi.tool_messages([ToolResult::rejected(call, rejection)]);
            let feedback = messages[0]["content"].as_str().unwrap();
            assert!(feedback.matches(char::is_control).eq(["\n"]), "{feedback:?}");
        }
    }
}

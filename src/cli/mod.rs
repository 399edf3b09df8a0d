//! The `anteroom` commands, for any contract.
//!
//! This module needs the feature `cli`.
//!
//! ```no_run
//! # use anteroom::inquiry::Inquiry as MyContract;
//! fn main() -> std::process::ExitCode {
//!     anteroom::cli::run::<MyContract>()
//! }
//! ```

mod args;
mod case;
mod files;
mod output;
mod report;
mod results;
mod stream;
mod verdict;

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, ValueEnum};
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::args::{Cli, Command, ProviderName, ResponseOptions};
use self::output::{Complaint, Status, complain, print, print_json};
use self::verdict::Outcome;
use crate::contract::{Contract, Request};
use crate::debug_checks::debug_expect;
use crate::page::Page;
use crate::printable::escape_json_hazards;
use crate::provider::Provider;

/// Parses the process's arguments and runs the command for the contract `C`.
///
/// The exit status is 0 if all passed, 1 if something was blocked, and 2 if the call or the
/// operator's own files were at fault, or if cases went unchecked.
pub fn run<C: Contract<Context: Serialize + DeserializeOwned>>() -> ExitCode {
    let about = format!(
        "Checks a model's responses against the contract \"{}\", version {}",
        C::NAME,
        C::VERSION
    );
    let matches = Cli::command().about(about).get_matches();
    let command = Cli::from_arg_matches(&matches).map_err(|error| error.to_string());
    let status = command.and_then(|cli| dispatch::<C>(cli.command)).unwrap_or_else(|complaint| {
        complain(&complaint);
        Status::OperatorFault
    });
    ExitCode::from(status as u8)
}

fn dispatch<C: Contract<Context: Serialize + DeserializeOwned>>(
    command: Command,
) -> Result<Status, Complaint> {
    match command {
        Command::Check { context, json, reading, response } => {
            let (request, bytes) = load::<C>(&context, &response, &reading)?;
            let outcome = check(&request, &bytes, &reading);
            let mut text = Vec::new();
            match json {
                true => verdict::write_json(&mut text, None, &outcome),
                false => text = verdict::for_people(&outcome).into_bytes(),
            }
            print(&escape_json_hazards(&String::from_utf8_lossy(&text)))
                .map(|_| Status::of(&outcome))
        }
        Command::Review { context, reading, response } => {
            let (request, bytes) = load::<C>(&context, &response, &reading)?;
            let outcome = check(&request, &bytes, &reading);
            let page = match &outcome {
                Ok(checked) => Page::review(checked),
                Err(rejection) => {
                    Page::blocked_response(rejection, &request, reading.response(&bytes))
                }
            };
            print(&(page.document() + "\n")).map(|_| Status::of(&outcome))
        }
        Command::Batch { reading, cases } => stream::run(
            &cases,
            reading,
            |verdicts: &mut Vec<u8>, case, outcome: &Outcome<C>| {
                verdict::write_json(verdicts, Some(case), outcome);
                Ok(())
            },
            |verdicts| {
                let text =
                    debug_expect(simdutf8::basic::from_utf8(&verdicts).ok(), "verdicts are JSON");
                print(&escape_json_hazards(text))
            },
        ),
        Command::Report { reading, options, cases } => report::run::<C>(&cases, reading, &options),
        Command::Schema { dialect: None } => print_json(&C::LENIENCY.schema::<C>()),
        Command::Schema { dialect: Some(name) } => {
            let schema = match C::LENIENCY.allows_omitted() {
                true => Provider::from(name).schema::<crate::Args<C>>(),
                false => Provider::from(name).schema::<C>(),
            };
            print_json(&schema.map_err(|error| error.to_string())?)
        }
        Command::Task { context, sources } => {
            let request = files::request::<C>(&context, &sources.folders)?;
            print_json(&request.task().map_err(|error| error.to_string())?)
        }
    }
}

/// The request, and the response's bytes.
fn load<C: Contract<Context: DeserializeOwned>>(
    context: &Path,
    response: &Path,
    reading: &ResponseOptions,
) -> Result<(Request<C>, Vec<u8>), Complaint> {
    if files::is_stdin(context) && files::is_stdin(response) {
        return Err("only one of the context and the response can come from standard input".into());
    }
    let request = reading.configure(files::request::<C>(context, &reading.sources.folders)?);
    let limit =
        if reading.provider.is_some() { Provider::MAX_BODY_BYTES } else { C::LIMITS.max_bytes() };
    Ok((request, files::read(response, limit)?))
}

fn check<C: Contract>(request: &Request<C>, bytes: &[u8], reading: &ResponseOptions) -> Outcome<C> {
    let mut outcome = request.check(reading.response(bytes)).map_err(args::naming_flags);
    let is_body = || {
        ProviderName::value_variants()
            .iter()
            .any(|&name| Provider::from(name).answer(bytes).is_ok())
    };
    if let Err(rejection) = &mut outcome
        && reading.provider.is_none()
        && is_body()
    {
        let advice = "this is a provider's whole response body, which --provider reads";
        rejection.findings_mut().iter_mut().take(1).for_each(|finding| finding.append(advice));
    }
    outcome
}

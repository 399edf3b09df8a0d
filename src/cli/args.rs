use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::contract::{Contract, Request, Response};
use crate::provider::Provider;

#[derive(Parser)]
#[command(
    version,
    after_help = "A file named - is standard input.\n\
                  Exit status: 0 passed, 1 something was blocked, 2 the call or your own files were at fault,\n\
                  or cases went unchecked."
)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Give the verdict on one response
    Check {
        /// A JSON object with the contract's trusted fields, and "sources": {id: text}
        #[arg(long, value_name = "FILE")]
        context: PathBuf,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        reading: ResponseOptions,
        /// The file that holds the model's response
        response: PathBuf,
    },
    /// Give one JSON verdict a line, in the order of the cases
    Batch {
        #[command(flatten)]
        reading: ResponseOptions,
        #[command(flatten)]
        cases: Cases,
    },
    /// Print the contract's JSON Schema
    Schema {
        /// Print it in this provider's dialect
        #[arg(long = "for", value_name = "PROVIDER")]
        dialect: Option<ProviderName>,
    },
    /// Print the task for a model: instructions, trusted values, schema and sources
    Task {
        /// A JSON object with the contract's trusted fields, and "sources": {id: text}
        #[arg(long, value_name = "FILE")]
        context: PathBuf,
        #[command(flatten)]
        sources: SourceOptions,
    },
    /// Print an HTML page that puts each value beside its source
    Review {
        /// A JSON object with the contract's trusted fields, and "sources": {id: text}
        #[arg(long, value_name = "FILE")]
        context: PathBuf,
        #[command(flatten)]
        reading: ResponseOptions,
        /// The file that holds the model's response
        response: PathBuf,
    },
    /// Compare models by their outcomes. Exits with 1 only if a threshold is passed
    Report {
        #[command(flatten)]
        reading: ResponseOptions,
        #[command(flatten)]
        options: ReportOptions,
        #[command(flatten)]
        cases: Cases,
    },
}

#[derive(Args)]
pub(super) struct Cases {
    /// Take each case's response from this OpenAI, Anthropic, Gemini or Bedrock batch result file, by its id. May be repeated
    #[arg(long, value_name = "FILE")]
    pub results: Vec<PathBuf>,
    /// One case a line: {"id": .., "context": {..}, "response": ".."}. For report, also "model" and "truth": {field: expected value}
    #[arg(value_name = "CASES")]
    pub path: PathBuf,
}

#[derive(Args, Clone)]
pub(super) struct ResponseOptions {
    /// Read each response as this provider's whole HTTP body
    #[arg(long, value_name = "NAME")]
    pub provider: Option<ProviderName>,
    /// Accept a tool call under this name, where the tool is not named after the contract
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    tool: Option<String>,
    #[arg(long, help = "Remove one leading block of thinking and one outer code fence")]
    unwrap: bool,
    /// Match quotes across whitespace, typographic quotes and dashes, and Unicode forms
    #[arg(long)]
    fold_quotes: bool,
    #[command(flatten)]
    pub sources: SourceOptions,
}

#[derive(Args, Clone)]
pub(super) struct SourceOptions {
    /// Let a source's "file" lie below this folder too, and not only below the context's. May be repeated
    #[arg(long = "source-folder", value_name = "FOLDER")]
    pub folders: Vec<PathBuf>,
}

#[derive(Args)]
pub(super) struct ReportOptions {
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// Fail if more than this share of any model's cases is blocked
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    pub max_blocked: Option<f64>,
    /// Fail if more than this share of any model's passing proposals holds a wrong value with no flag
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    pub max_unflagged_wrong: Option<f64>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum ProviderName {
    Openai,
    Anthropic,
    Gemini,
    GeminiInteractions,
    Bedrock,
    Ollama,
}

impl From<ProviderName> for Provider {
    fn from(name: ProviderName) -> Self {
        match name {
            ProviderName::Openai => Self::OpenAi,
            ProviderName::Anthropic => Self::Anthropic,
            ProviderName::Gemini => Self::Gemini,
            ProviderName::GeminiInteractions => Self::GeminiInteractions,
            ProviderName::Bedrock => Self::Bedrock,
            ProviderName::Ollama => Self::Ollama,
        }
    }
}

impl ResponseOptions {
    pub fn configure<C: Contract>(&self, request: Request<C>) -> Request<C> {
        let request = request.with_unwrap(self.unwrap).with_fold_quotes(self.fold_quotes);
        match &self.tool {
            Some(name) => request.with_tool(name.as_str()),
            None => request,
        }
    }

    pub fn response<'a>(&self, bytes: &'a [u8]) -> Response<'a> {
        self.provider.map_or(bytes.into(), |name| Response::body(name.into(), bytes))
    }
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.strip_suffix('%').unwrap_or(text).parse().ok();
    number
        .filter(|share| (0.0..=100.0).contains(share))
        .ok_or("expected a percentage from 0 to 100")
}

/// Where a finding says which option would let the response pass, gives that as the command's flag.
pub(super) fn naming_flags(mut rejection: crate::Rejection) -> crate::Rejection {
    for finding in rejection.findings_mut() {
        finding.rename("`Request::with_unwrap`", "--unwrap");
        finding.rename("`Request::with_fold_quotes`", "--fold-quotes");
    }
    rejection
}

//! Checks a model's reading of an invoice against the invoice's text, and writes the review page.
//!
//! ```sh
//! pdftotext -layout invoice.pdf
//! cargo run --example invoice -- invoice.txt --locale de-DE --url http://127.0.0.1:8080/v1 --model MODEL
//! ```
//!
//! With no arguments it checks `sample.json` against `sample.txt`. The exit status is 0 for an invoice
//! that can be paid, 1 for one that needs a person, and 2 for an error.

mod contract;
mod model;
mod payment;
#[cfg(test)]
mod tests;
mod wording;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anteroom::evidence::{Locale, Source};
use anteroom::page::Page;
use anteroom::types::{Date, Iban};
use anteroom::{Request, Sources};
use clap::Parser;

use self::contract::Invoice;
use self::wording::Wording;

const SAMPLE: (&str, &str) = (include_str!("sample.txt"), include_str!("sample.json"));

/// Checks a model's reading of an invoice against the invoice's text.
#[derive(Parser)]
#[command(name = "invoice", group = clap::ArgGroup::new("reader").requires("text"))]
struct Options {
    /// The invoice's text, best as `pdftotext -layout` writes it
    #[arg(requires = "reader")]
    text: Option<PathBuf>,
    /// An OpenAI-compatible server to ask. OPENAI_API_KEY is sent as the bearer token, if it is set
    #[arg(long, group = "reader", requires = "model")]
    url: Option<String>,
    /// The model to ask
    #[arg(long, requires = "url")]
    model: Option<String>,
    /// A saved answer, in place of a server
    #[arg(long, group = "reader")]
    answer: Option<PathBuf>,
    /// How the text writes numbers and dates, such as de-DE
    #[arg(long)]
    locale: Option<Locale>,
    /// The day on which the invoice came, for dates without a full year
    #[arg(long)]
    received: Option<Date>,
    /// The supplier's account in your records
    #[arg(long)]
    account: Option<Iban>,
    /// This supplier's own words for the labels
    #[arg(long)]
    wording: Option<PathBuf>,
    /// Say that a person has approved the answer, and add the words that name its values to --wording
    #[arg(long, requires = "wording", requires = "answer")]
    learn: bool,
    /// Where to write the review page
    #[arg(long, default_value = "invoice.html")]
    page: PathBuf,
}

fn read(path: &Path) -> Result<String, String> {
    let text =
        std::fs::read_to_string(path).map_err(|cause| format!("{}: {cause}", path.display()))?;
    Ok(text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n"))
}

fn request(
    text: &str,
    locale: Option<Locale>,
    received: Option<Date>,
    wording: &Wording,
) -> Request<Invoice> {
    let scan = locale.into_iter().fold(Source::retrieved(text), Source::with_locale);
    let scan = received.into_iter().fold(scan, Source::with_date);
    let sources = Sources::new().with("invoice", wording.add_to(scan));
    // One text is one payment, however often it is read.
    Request::for_operation(format!("invoice-{}", sources.sha256()), (), sources)
}

/// Whether the invoice can be paid, and the lines of the verdict.
fn run(options: &Options) -> Result<(bool, Vec<String>), Box<dyn Error>> {
    let (text, locale) = match &options.text {
        Some(path) => (read(path)?, options.locale),
        None => (SAMPLE.0.into(), Some(Locale::DeDe)),
    };
    let stored = options.wording.as_deref().filter(|path| !options.learn || path.exists());
    let mut wording = stored.map_or(Ok(Wording::default()), |path| read(path)?.parse())?;
    let request = request(&text, locale, options.received, &wording);
    let checked = match (&options.answer, options.url.as_ref().zip(options.model.as_ref())) {
        (Some(path), _) => request.check(&read(path)?),
        (_, Some((url, model))) => {
            model::ask(&request, url, model, std::env::var("OPENAI_API_KEY").ok().as_deref())?
        }
        _ => request.check(SAMPLE.1),
    };

    let (is_clear, mut lines, page) = match checked
        .and_then(|it| it.verify(options.account.clone()))
    {
        Err(rejection) => {
            let findings = rejection.findings().iter().map(|finding| format!("  {finding}"));
            let lines = [format!("blocked at {}", rejection.stage())].into_iter().chain(findings);
            (false, lines.collect(), Page::blocked(&rejection))
        }
        Ok(verified) => {
            let checked = verified.checked();
            let (is_clear, mut lines) = payment::verdict(checked);
            if let Some(path) = options.wording.as_ref().filter(|_| options.learn) {
                lines.extend(wording.learn(checked));
                std::fs::write(path, serde_json::to_string_pretty(&wording)?)?;
            }
            (is_clear, lines, Page::review(checked))
        }
    };
    std::fs::write(&options.page, page.document())?;
    lines.push(format!("the review page is {}", options.page.display()));
    Ok((is_clear, lines))
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok((is_clear, lines)) => {
            println!("{}", lines.join("\n"));
            ExitCode::from(u8::from(!is_clear))
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

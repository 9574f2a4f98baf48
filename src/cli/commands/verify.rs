//! The `verify` command.

use std::path::PathBuf;

use serde_json::json;

use crate::cli::context::Context;
use crate::cli::page::Page;
use crate::cli::status::{Outcome, Status};
use cluesat::certificate::{Certificate, ProofSize, Report, VerifyError};
use cluesat::format::printable;
use cluesat::store::FileError;

/// Check a certificate that `--certify` wrote
///
/// Rebuilds each formula from its claim and checks each proof, with no solver. Prints each claim as
/// verified, rejected, or unchecked if time ran out.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  cluesat check --certify proof puzzles.txt\n  cluesat verify proof"
)]
pub struct Args {
    /// The certificate's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    args.folder.read_dir().map_err(FileError::at(&args.folder))?;
    let mut output = context.output()?;
    let mut page = output.page();
    match Certificate::open(&args.folder) {
        Ok(certificate) => {
            let reports = certificate.verify(&context.budget);
            reports.iter().for_each(|report| result(report, &mut page));
            summary(&reports, &mut page);
        }
        Err(error) => {
            page.raise(Status::Negative);
            page.notes.push(format!("rejected: {error}"));
            if page.json {
                let fields = json!({"verified": false, "claim": (), "fault": error.to_string()});
                page.object("result", &fields);
            }
            summary(&[], &mut page);
        }
    }
    output.print(page)?;
    output.finish()
}

fn result(report: &Report, page: &mut Page) {
    let mut fields = json!({
        "verified": report.outcome.is_ok(),
        "claim": report.statement,
        "kind": report.kind,
    });
    let word = match &report.outcome {
        Ok(_) => "verified",
        Err(VerifyError::Stopped) => {
            page.raise(Status::Stopped);
            fields["verified"] = ().into();
            "unchecked"
        }
        Err(error) => {
            page.raise(Status::Negative);
            page.notes.push(format!("rejected: {error}"));
            fields["fault"] = error.to_string().into();
            "rejected"
        }
    };
    if let Some(rules) = report.rules.as_ref().filter(|rules| !rules.is_default()) {
        fields["rules"] = json!(rules);
    }
    if page.json {
        page.object("result", &fields);
    } else {
        page.text_line(format_args!("{word} {}", printable(&report.statement)));
    }
}

fn summary(reports: &[Report], page: &mut Page) {
    let sizes = || reports.iter().filter_map(|report| report.outcome.as_ref().ok().copied());
    let (claims, verified) = (reports.len(), sizes().count());
    let ProofSize { refutations, lemmas, proof_bytes, .. } = sizes().sum();
    if page.json {
        let fields = json!({
            "verified": page.status == Status::Done,
            "claims": claims,
            "claims_verified": verified,
            "refutations": refutations,
            "lemmas": lemmas,
            "proof_bytes": proof_bytes,
        });
        page.object("summary", &fields);
    } else if claims > 0 {
        page.notes.push(format!(
            "claims verified: {verified} of {claims}; refutations: {refutations}, \
             with {lemmas} lemmas in {proof_bytes} bytes"
        ));
    }
}

//! `chagok serve`.

use std::{
    io::{self, Read},
    net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs},
    path::PathBuf,
};

use tracing_subscriber::EnvFilter;

use super::{
    Context, Outcome,
    online::{DatabaseArg, runtime},
};
use crate::{
    online::{
        protocol::{Address, DEFAULT_PORT},
        server::{
            CertificateOrder, Config, Limits, Pruning, Server, StartError, WebGame,
            allow_many_files,
        },
    },
    store::Home,
};

const HTTPS_PORT: u16 = 443;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Where to listen, as HOST:PORT. 0.0.0.0 lets other machines in, and port 0 takes a free one
    /// [default: 127.0.0.1:7427, or with --domain port 443 of every address]
    #[arg(long, value_name = "ADDRESS", value_parser = socket_address)]
    listen: Option<SocketAddr>,
    #[command(flatten)]
    database: DatabaseArg,
    /// Where players reach this very server, if not where it listens
    #[arg(long, value_name = "URL")]
    public_url: Option<Address>,
    /// Answer searches on the local network, under this title
    #[arg(long, value_name = "TITLE", num_args = 0..=1, default_missing_value = "Chagok")]
    announce: Option<String>,
    /// The browser game, as scripts/web builds it [default: where the packages put it]
    #[arg(long, value_name = "FOLDER")]
    web: Option<PathBuf>,
    /// Take no new name without a code from `chagok invite`
    #[arg(long)]
    members_only: bool,
    /// For `swarm`, whose server must not outlive it
    #[arg(long, hide = true)]
    until_input_ends: bool,
    #[command(flatten)]
    https: Https,
    #[command(flatten)]
    pruning: Pruning,
    #[command(flatten)]
    limits: Limits,
}

#[derive(clap::Args)]
#[command(next_help_heading = "HTTPS")]
struct Https {
    /// Serve HTTPS under this name, with a certificate from Let's Encrypt. Using it accepts their terms
    #[arg(long, value_name = "NAME", value_parser = domain_name, conflicts_with = "announce")]
    domain: Option<String>,
    /// Another authority's ACME directory
    #[arg(long, value_name = "URL", requires = "domain", default_value = rustls_acme::acme::LETS_ENCRYPT_PRODUCTION_DIRECTORY)]
    acme_directory: url::Url,
    /// The certificate, in PEM form, that the directory's own site is trusted by
    #[arg(long, value_name = "FILE", requires = "domain")]
    acme_ca: Option<PathBuf>,
    /// Where the authority can reach you
    #[arg(long, value_name = "ADDRESS", requires = "domain")]
    acme_email: Option<String>,
}

impl Https {
    fn order(self, home: &Home) -> Option<CertificateOrder> {
        Some(CertificateOrder {
            domain: self.domain?,
            directory: self.acme_directory.into(),
            authority: self.acme_ca,
            email: self.acme_email,
            folder: home.0.join("certificates"),
        })
    }
}

/// In lower case and ASCII, as a certificate has it.
fn domain_name(text: &str) -> Result<String, &'static str> {
    let text = text.trim().to_lowercase();
    match url::Host::parse(
        text.trim_start_matches("https://")
            .trim_end_matches(['/', '.']),
    ) {
        Ok(url::Host::Domain(name)) if !name.contains('*') => Ok(name),
        _ => Err("expected a name such as play.example.org, with no port; --listen sets that"),
    }
}

/// A port alone means loopback, and a host alone the usual port.
fn socket_address(text: &str) -> Result<SocketAddr, &'static str> {
    let text = text
        .trim()
        .trim_start_matches("http://")
        .trim_end_matches('/');
    if let Ok(port) = text.strip_prefix(':').unwrap_or(text).parse::<u16>() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    let has_port = text.rsplit(']').next().is_some_and(|end| end.contains(':'));
    let found = if has_port {
        text.to_socket_addrs()
    } else {
        format!("{text}:{DEFAULT_PORT}").to_socket_addrs()
    };
    let first = found
        .ok()
        .and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    first.ok_or("expected an address such as 127.0.0.1:7427 or [::]:7427")
}

pub(super) fn run(args: Args, context: &mut Context) -> Outcome {
    let certificate = args.https.order(&context.home);
    let usual: SocketAddr = match certificate {
        Some(_) => (Ipv6Addr::UNSPECIFIED, HTTPS_PORT).into(),
        None => (Ipv4Addr::LOCALHOST, DEFAULT_PORT).into(),
    };
    let config = Config {
        listen: args.listen.unwrap_or(usual),
        database: args.database.url(&context.home)?,
        public: args.public_url,
        announce: args.announce,
        certificate,
        web_game: args
            .web
            .as_deref()
            .map(WebGame::at)
            .transpose()?
            .or_else(WebGame::installed),
        is_for_members_only: args.members_only,
        owner: None,
        pruning: args.pruning,
        limits: args.limits,
    };
    if config.announce.is_some() && config.listen.ip().is_loopback() {
        return Err(String::from(
            "others cannot reach a server on loopback: to announce it, add --listen 0.0.0.0",
        )
        .into());
    }
    start_log();
    allow_many_files();
    let runtime = runtime(crate::platform::jobs::all_cores())?;
    let outcome = runtime.block_on(async {
        let told_to_stop =
            stop_signal().map_err(|why| format!("cannot listen for signals: {why}"))?;
        let server = start(&config, args.listen.is_none()).await?;
        let scheme = if config.certificate.is_some() {
            "https"
        } else {
            "http"
        };
        writeln!(context.out, "listening on {scheme}://{}", server.listening)?;
        for invitation in server.invitations() {
            writeln!(context.out, "players join with {invitation}")?;
        }
        context.out.flush()?;
        tokio::select! {
            () = told_to_stop => {}
            _ = end_of_input(), if args.until_input_ends => {}
        }
        server.stop().await;
        Ok(())
    });
    // A room may be in the middle of a long turn, whose result no longer counts.
    runtime.shutdown_background();
    outcome
}

async fn start(config: &Config, is_address_ours: bool) -> Result<Server, StartError> {
    match Server::start(config).await {
        // Not every machine has IPv6.
        Err(StartError::Listen(address, _)) if is_address_ours && address.is_ipv6() => {
            Server::start(&Config {
                listen: (Ipv4Addr::UNSPECIFIED, address.port()).into(),
                ..config.clone()
            })
            .await
        }
        started => started,
    }
}

fn start_log() {
    let chosen =
        EnvFilter::try_from_env("CHAGOK_LOG").unwrap_or_else(|_| "warn,chagok=info".into());
    // The database's driver would repeat a faulty line of .pgpass, with its password.
    let filter = chosen.add_directive("sqlx_postgres::options=off".parse().expect("a directive"));
    let log = tracing_subscriber::fmt()
        .json()
        .flatten_event(true)
        .with_env_filter(filter)
        .with_writer(io::stderr);
    // If the program that calls us has a logger, that one stays.
    let _ = log.try_init();
}

/// Listens from now on, and not only once it is awaited.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}

async fn end_of_input() {
    let (ended, wait) = tokio::sync::oneshot::channel();
    // Tokio would wait for a thread of its own at the end.
    std::thread::spawn(move || ended.send(io::stdin().read(&mut [0]).is_ok()));
    let _ = wait.await;
}

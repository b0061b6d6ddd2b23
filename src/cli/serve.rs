//! `chagok serve`.

use std::{
    io::{self, Read},
    net::{Ipv4Addr, SocketAddr, ToSocketAddrs},
};

use tracing_subscriber::EnvFilter;

use super::{
    Context, Outcome,
    online::{DatabaseArg, runtime},
};
use crate::{
    net::{Address, DEFAULT_PORT},
    server::{Config, Limits, Server, allow_many_files},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Where to listen, as HOST:PORT. 0.0.0.0 lets other machines in, and port 0 takes a free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:7427", value_parser = socket_address)]
    listen: SocketAddr,
    #[command(flatten)]
    database: DatabaseArg,
    /// Where players reach this very server, if not where it listens
    #[arg(long, value_name = "URL")]
    public_url: Option<Address>,
    /// Answer searches on the local network, under this title
    #[arg(long, value_name = "TITLE", num_args = 0..=1, default_missing_value = "Chagok")]
    announce: Option<String>,
    /// For `swarm`, whose server must not outlive it
    #[arg(long, hide = true)]
    until_input_ends: bool,
    #[command(flatten)]
    limits: Limits,
}

/// A port alone means loopback, and a host alone the usual port.
fn socket_address(text: &str) -> Result<SocketAddr, String> {
    let text = text.trim().trim_start_matches("http://").trim_end_matches('/');
    if let Ok(port) = text.strip_prefix(':').unwrap_or(text).parse::<u16>() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    let has_port = text.rsplit(']').next().is_some_and(|end| end.contains(':'));
    let found = if has_port { text.to_socket_addrs() } else { format!("{text}:{DEFAULT_PORT}").to_socket_addrs() };
    let first = found.ok().and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    first.ok_or_else(|| "expected an address such as 127.0.0.1:7427 or [::]:7427".into())
}

pub(super) fn run(args: Args, context: &mut Context) -> Outcome {
    if args.announce.is_some() && args.listen.ip().is_loopback() {
        return Err(
            String::from("others cannot reach a server on loopback: to announce it, add --listen 0.0.0.0").into()
        );
    }
    let database = args.database.url(&context.home)?;
    let config =
        Config { listen: args.listen, database, public: args.public_url, announce: args.announce, limits: args.limits };
    let filter = EnvFilter::try_from_env("CHAGOK_LOG").unwrap_or_else(|_| "warn,chagok=info".into());
    // If the program that calls us has a logger, that one stays.
    let _ =
        tracing_subscriber::fmt().json().flatten_event(true).with_env_filter(filter).with_writer(io::stderr).try_init();
    allow_many_files();
    runtime(crate::lab::all_cores())?.block_on(async {
        let told_to_stop = stop_signal().map_err(|why| format!("cannot listen for signals: {why}"))?;
        let server = Server::start(config).await?;
        writeln!(context.out, "listening on http://{}", server.listening)?;
        context.out.flush()?;
        tokio::select! {
            () = told_to_stop => {}
            _ = end_of_input(), if args.until_input_ends => {}
        }
        server.stop().await;
        Ok(())
    })
}

/// Listens from now on, and not only once it is awaited.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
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

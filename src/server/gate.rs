//! Counts what comes from each address.

use std::{
    collections::HashMap,
    net::{IpAddr, Ipv6Addr},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use axum::http::HeaderMap;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use super::Limits;
use crate::net::Reason;

/// A page may be asked for this many seconds' worth of times at once.
const PAGE_BURST_SECONDS: u32 = 5;

pub(super) struct Gate {
    limits: Limits,
    /// Open connections by their address, and under `None` all of them.
    open: Arc<Counts>,
    new_accounts: DefaultKeyedRateLimiter<IpAddr>,
    pages: DefaultKeyedRateLimiter<IpAddr>,
}

#[derive(Default)]
struct Counts(Mutex<HashMap<Option<IpAddr>, u32>>);

impl Counts {
    fn lock(&self) -> MutexGuard<'_, HashMap<Option<IpAddr>, u32>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Counts as one connection until it is dropped.
pub(super) struct Pass {
    open: Arc<Counts>,
    key: Option<IpAddr>,
}

/// All that one connection counts against. It counts for as long as any copy is held.
pub(super) type Passes = Vec<Arc<Pass>>;

impl Drop for Pass {
    fn drop(&mut self) {
        let mut open = self.open.lock();
        match open.get_mut(&self.key) {
            Some(count @ 2..) => *count -= 1,
            _ => _ = open.remove(&self.key),
        }
    }
}

/// One household gets a whole /64 of IPv6, so that counts as one address.
fn household(ip: IpAddr) -> IpAddr {
    match ip.to_canonical() {
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        ip => ip,
    }
}

impl Gate {
    pub fn new(limits: &Limits) -> Self {
        let pages = limits.max_pages_per_second;
        let burst = pages.saturating_mul(PAGE_BURST_SECONDS.try_into().unwrap_or(pages));
        Self {
            limits: limits.clone(),
            open: Arc::default(),
            new_accounts: RateLimiter::keyed(Quota::per_hour(limits.max_new_accounts_per_hour)),
            pages: RateLimiter::keyed(Quota::per_second(pages).allow_burst(burst)),
        }
    }

    pub fn is_proxy(&self, ip: IpAddr) -> bool {
        self.limits.trusted_proxy.iter().any(|proxy| proxy.to_canonical() == ip.to_canonical())
    }

    /// Who is calling. Each proxy appends its own caller, and whatever stands before that may be made up.
    pub fn caller(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lines = headers.get_all("x-forwarded-for").iter().map(|line| line.to_str().unwrap_or_default());
        let mut forwarded = lines.flat_map(|line| line.split(',')).rev().map_while(|hop| hop.trim().parse().ok());
        let mut caller = peer;
        while self.is_proxy(caller)
            && let Some(earlier) = forwarded.next()
        {
            caller = earlier;
        }
        caller.to_canonical()
    }

    pub fn admit_anyone(&self) -> Result<Pass, Reason> {
        self.admit(None, self.limits.max_connections.get()).ok_or(Reason::ServerFull)
    }

    pub fn admit_from(&self, ip: IpAddr) -> Result<Pass, Reason> {
        self.admit(Some(household(ip)), self.limits.max_connections_per_address.get()).ok_or(Reason::TooManyConnections)
    }

    fn admit(&self, key: Option<IpAddr>, most: u32) -> Option<Pass> {
        let mut open = self.open.lock();
        let count = Some(open.entry(key).or_default()).filter(|count| **count < most)?;
        *count += 1;
        Some(Pass { open: self.open.clone(), key })
    }

    pub fn allows_new_account(&self, ip: IpAddr) -> bool {
        self.new_accounts.check_key(&household(ip)).is_ok()
    }

    pub fn allows_page(&self, ip: IpAddr) -> bool {
        self.pages.check_key(&household(ip)).is_ok()
    }

    pub fn forget_quiet_addresses(&self) {
        self.new_accounts.retain_recent();
        self.pages.retain_recent();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ip(text: &str) -> IpAddr {
        text.parse().unwrap()
    }

    #[test]
    fn a_forwarded_address_is_believed_only_from_a_named_proxy() {
        let gate = Gate::new(&Limits { trusted_proxy: vec![ip("10.0.0.1")], ..Limits::USUAL });
        let headers =
            HeaderMap::from_iter([("x-forwarded-for".parse().unwrap(), "192.0.2.1, 192.0.2.7".parse().unwrap())]);
        assert_eq!(gate.caller(ip("10.0.0.1"), &headers), ip("192.0.2.7"));
        assert_eq!(gate.caller(ip("::ffff:10.0.0.1"), &headers), ip("192.0.2.7"));
        assert_eq!(gate.caller(ip("10.0.0.2"), &headers), ip("10.0.0.2"));
        assert_eq!(gate.caller(ip("10.0.0.1"), &HeaderMap::new()), ip("10.0.0.1"));
    }

    #[test]
    fn a_household_shares_its_count_and_gets_it_back() {
        let gate = Gate::new(&Limits { max_connections_per_address: 2.try_into().unwrap(), ..Limits::USUAL });
        let passes = ["2001:db8::1", "2001:db8::2"].map(|text| gate.admit_from(ip(text)).unwrap());
        assert_eq!(gate.admit_from(ip("2001:db8::3")).err(), Some(Reason::TooManyConnections));
        assert!(gate.admit_from(ip("2001:db8:0:1::1")).is_ok());
        drop(passes);
        assert!(gate.open.lock().is_empty());
    }
}

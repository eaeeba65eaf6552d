//! Help from the cache and the pager, for tables that are read at random.

/// Starts to load the cache line that holds `value`.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch neither reads nor writes for the program.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch neither reads nor writes for the program, and touches no other register.
    unsafe {
        let address = std::ptr::from_ref(value);
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = value;
}

const HUGE_PAGE: usize = 2 << 20;

/// Zeroed memory for a table, which costs nothing until it is written. A large one lies on huge
/// pages where the system grants them, which spares most reads a miss in the TLB.
pub(crate) struct Pages<T> {
    memory: Box<[T]>,
    start: usize,
    len: usize,
}

impl<T: bytemuck::Zeroable> Pages<T> {
    /// `len` items that start on a cache line, if the system has them and some memory to spare. Only
    /// the start may ever be used, so that stays on small pages: clearing a huge one takes longer than
    /// a short search.
    pub fn sparse(len: usize) -> Option<Self> {
        Self::allocate(len, HUGE_PAGE).filter(|_| has_memory_to_spare(0))
    }

    /// The first `small` bytes, 0 or a huge page's worth, stay on small pages.
    fn allocate(len: usize, small: usize) -> Option<Self> {
        let bytes = len.checked_mul(size_of::<T>())?;
        let unit = if bytes >= 2 * HUGE_PAGE {
            HUGE_PAGE
        } else {
            64
        };
        let padded = bytes.checked_next_multiple_of(unit)?;
        let memory: Box<[T]> =
            bytemuck::try_zeroed_slice_box(padded.checked_add(unit)? / size_of::<T>()).ok()?;
        let start = memory.as_ptr().addr().wrapping_neg() % unit / size_of::<T>();
        #[cfg(target_os = "linux")]
        if unit == HUGE_PAGE {
            let first = memory[start + small / size_of::<T>()..]
                .as_ptr()
                .cast_mut()
                .cast();
            // SAFETY: the range lies inside `memory`, and this advice leaves its contents alone.
            // A refusal only means small pages.
            unsafe { libc::madvise(first, padded - small, libc::MADV_HUGEPAGE) };
        }
        #[cfg(not(target_os = "linux"))]
        let _ = small;
        Some(Self { memory, start, len })
    }

    /// For a few megabytes, without which nothing can go on: fails as any allocation does.
    pub fn essential(len: usize) -> Self {
        Self::allocate(len, 0)
            .unwrap_or_else(|| std::alloc::handle_alloc_error(std::alloc::Layout::new::<T>()))
    }
}

/// Whether `bytes` could be allocated with a margin left over. Under a limit on memory, the table
/// and the threads must leave enough for the weights and buffers, whose failure would end the
/// process.
pub(crate) fn has_memory_to_spare(bytes: usize) -> bool {
    const SPARE: usize = 32 << 20;
    let mut probe = Vec::<u8>::new();
    let granted = probe.try_reserve_exact(SPARE + bytes).is_ok();
    std::hint::black_box(&probe);
    granted
}

/// Under a limit on the address space, makes all threads share one heap. Otherwise glibc reserves
/// 64 MiB for a thread's own whenever it can, which may leave nothing for the weights.
#[cfg(feature = "cli")]
pub(crate) fn share_one_heap_if_limited() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        use rustix::process::{Resource, getrlimit};
        if getrlimit(Resource::As).current.is_some() {
            // SAFETY: this takes no pointers, and only affects the heaps that are made later.
            unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
        }
    }
}

impl<T> std::ops::Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.memory[self.start..][..self.len]
    }
}

impl<T> std::ops::DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.memory[self.start..][..self.len]
    }
}

"""The system calls that a student's process may make. Every other one fails with EPERM.

Landlock does not cover chmod, UDP, new processes or, on older kernels, signals; this does.
"""

import errno
import fcntl
import socket
import tempfile
import termios

ALLOWED = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 pipe pipe2
    open openat creat stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2
    readlink readlinkat getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 ftruncate fsync fdatasync umask sendfile
    mmap munmap mremap mprotect madvise brk mbind membarrier
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer getitimer
    pause nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom getsockname getpeername getsockopt
    getpid getppid gettid getuid geteuid getgid getegid getgroups getrlimit
    uname sysinfo getrandom exit exit_group
"""
CLONE_THREAD, CLONE_FILES = 0x10000, 0x400


def compile_filter() -> bytes:
    """The filter as BPF. Raises where libseccomp is not installed."""
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: seccomp.Arg) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != -1:
            rules.add_rule(seccomp.ALLOW, name, *conditions)

    for name in ALLOWED.split():
        allow(name)
    # A thread with open files of its own would hide them from the watchdog.
    thread = CLONE_THREAD | CLONE_FILES
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, thread, thread))
    allow("close_range", seccomp.Arg(2, seccomp.EQ, 0))
    # Its flags are in memory, where a filter cannot look. On ENOSYS the C library uses clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    allow("prlimit64", seccomp.Arg(2, seccomp.EQ, 0))
    # asyncio needs a connected pair. A datagram pair could be pointed at someone else's socket.
    allow(
        "socketpair",
        seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX),
        seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, socket.SOCK_STREAM),
    )
    # Not F_SETOWN or its like, which would send signals.
    for command in ["F_DUPFD", "F_DUPFD_CLOEXEC", "F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL"]:
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, getattr(fcntl, command)))
    for request in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, termios.TCGETS):
        allow("ioctl", seccomp.Arg(1, seccomp.EQ, request))
    with tempfile.TemporaryFile() as compiled:
        rules.export_bpf(compiled)
        compiled.seek(0)
        return compiled.read()

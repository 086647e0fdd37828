#include "core/base/file.hpp"

#include "core/base/error.hpp"
#include "core/base/folder.hpp"
#include "core/base/text.hpp"

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <locale>

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

namespace radixrank {
namespace {

constexpr std::size_t block_bytes = std::size_t{64} * 1024;
const char *const read_cure = "Check the path and its permissions.";

Error not_text(const std::string &path) {
    return {printable(path) + ": this is not a text file.",
            "Check the path, or save the file as UTF-8."};
}

// Takes the whole characters off `bytes`. Not iconv, which would load modules into users' programs.
std::optional<std::string> take_utf16(std::string &bytes, bool is_big_endian) {
    std::u16string units(bytes.size() / 2, 0);
    const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(bytes[i]); };
    for (std::size_t i = 0, high = is_big_endian ? 0 : 1; i < units.size(); i++)
        units[i] = byte(2 * i + high) << 8 | byte(2 * i + 1 - high);
    std::string text(3 * units.size(), '\0');
    std::mbstate_t state{};
    const char16_t *taken = nullptr;
    char *end = nullptr;
    if (std::use_facet<std::codecvt<char16_t, char, std::mbstate_t>>(std::locale::classic())
            .out(state, units.data(), units.data() + units.size(), taken, text.data(),
                 text.data() + text.size(), end) == std::codecvt_base::error)
        return std::nullopt;
    bytes.erase(0, 2 * (taken - units.data()));
    return text.substr(0, end - text.data());
}

// True if `path` is the file behind standard output or error, which a rename would cut off.
bool is_standard_stream(const struct stat &file) {
    for (const int fd : {STDOUT_FILENO, STDERR_FILENO}) {
        struct stat stream{};
        if (::fstat(fd, &stream) == 0 && stream.st_dev == file.st_dev &&
            stream.st_ino == file.st_ino)
            return true;
    }
    return false;
}

} // namespace

void throw_file_error(const std::string &verb, const std::string &path, const std::string &cure) {
    if (errno == ENOSPC || errno == EDQUOT)
        throw DiskFull("cannot " + verb + " " + quote(path) +
                           (errno == ENOSPC ? ": the disk is full." : ": your disk quota is full."),
                       "Make room, or name a place on another file system.", Fault::system);
    const std::string reason = std::strerror(errno);
    std::error_code ignored;
    const std::string folder = std::filesystem::current_path(ignored).string();
    throw Error("cannot " + verb + " " + quote(path) + ": " + reason + ".",
                starts_with(path, "/")
                    ? cure
                    : cure + " Relative paths start in " + printable(folder) + ".");
}

Descriptor::Descriptor(const std::string &path, int flags)
    : fd_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {}

Descriptor::~Descriptor() {
    const int error = errno;
    if (fd_ >= 0)
        ::close(fd_);
    errno = error;
}

bool Descriptor::write(std::string_view content) const {
    // A write beyond `ulimit -f` would end the process with SIGXFSZ.
    rlimit limit{};
    struct stat status{};
    if (::getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY && fd_ >= 0 &&
        ::fstat(fd_, &status) == 0 && S_ISREG(status.st_mode) &&
        status.st_size + content.size() > limit.rlim_cur) {
        errno = EFBIG;
        return false;
    }
    while (fd_ >= 0 && !content.empty()) {
        const ssize_t written = ::write(fd_, content.data(), content.size());
        if (written < 0 && errno != EINTR)
            return false;
        content.remove_prefix(std::max<ssize_t>(written, 0));
    }
    return fd_ >= 0;
}

// Non-blocking, so that a pipe which nobody writes to cannot hang a job.
InputFile::InputFile(const std::string &path, std::size_t limit)
    : path_(path), limit_(limit), file_(path, O_RDONLY | O_NONBLOCK) {
    struct stat status{};
    if (file_.fd() < 0 || ::fstat(file_.fd(), &status) != 0)
        throw_file_error("read", path, read_cure);
    length_ = S_ISREG(status.st_mode) ? status.st_size : 0;
    check_length(length_);
}

bool InputFile::append_block(std::string &bytes) {
    const std::size_t size = bytes.size();
    bytes.resize(size + block_bytes);
    ssize_t got = -1;
    while (got < 0) {
        pollfd waiting{.fd = file_.fd(), .events = POLLIN, .revents = 0};
        if (::poll(&waiting, 1, 5000) == 0)
            throw Error("nothing came from " + quote(path_) + " in 5 s.", "Name a plain file.");
        got = ::read(file_.fd(), &bytes[size], block_bytes);
        if (got < 0 && errno != EINTR && errno != EAGAIN)
            throw_file_error("read", path_, read_cure);
    }
    bytes.resize(size + got);
    check_length(read_ += got);
    return got > 0;
}

bool InputFile::append_text(std::string &text) {
    const bool is_first = read_ == 0;
    std::string block;
    const bool has_more = append_block(block);
    if (is_first && (starts_with(block, "\xff\xfe") || starts_with(block, "\xfe\xff")))
        utf16_mark_ = block.substr(0, 2);
    if (!utf16_mark_.empty()) {
        const auto utf8 = take_utf16(utf16_rest_.append(block), utf16_mark_[0] == '\xfe');
        if (!utf8)
            throw not_text(path_);
        block = *utf8;
    }
    if (block.find('\0') != std::string::npos)
        throw not_text(path_);
    block.replace(0, is_first && starts_with(block, "\ufeff") ? 3 : 0, text_rest_);
    // The next block may complete a "\r\n" or a no-break space.
    std::size_t end = block.size();
    for (const std::string_view start : {"\r", "\xc2", "\xe2", "\xe2\x80"})
        if (has_more && block.size() >= start.size() &&
            block.compare(block.size() - start.size(), start.size(), start) == 0)
            end = block.size() - start.size();
    text_rest_ = block.substr(end);
    block.resize(end);
    for (const auto &[from, to] :
         {std::pair{"\r\n", "\n"}, {"\r", "\n"}, {"\u00a0", " "}, {"\u202f", " "}})
        block = replaced(block, from, to);
    text += block;
    return has_more;
}

void InputFile::check_length(std::size_t length) const {
    if (length > limit_)
        throw Error(quote(path_) + " is larger than the limit of " +
                        std::to_string(limit_ / mebibyte) + " MiB.",
                    "Check that it is the right file.");
}

std::string read_text_file(const std::string &path, std::size_t limit) {
    InputFile file(path, limit);
    std::string text;
    if (file.most_bytes() < limit)
        text.reserve(file.most_bytes());
    while (file.append_text(text))
        continue;
    return text;
}

std::string read_system_file(const std::string &path) {
    const Descriptor file(path, O_RDONLY);
    std::string bytes;
    std::array<char, 4096> block{};
    for (ssize_t got = 0;
         file.fd() >= 0 && (got = ::read(file.fd(), block.data(), block.size())) > 0;)
        bytes.append(block.data(), got);
    return bytes;
}

void write_file(const std::string &path, std::string_view content) {
    write_file(path, [&](const TextSink &sink) { sink(content); });
}

void write_file(const std::string &path, const TextWriter &writer) {
    const auto require = [&](bool done) {
        if (!done)
            throw_file_error("write", path,
                             "Name a file in a folder that exists and that you may write to.");
    };
    const auto fill = [&](const Descriptor &file) {
        writer([&](std::string_view piece) { require(file.write(piece)); });
    };
    struct stat status{};
    const bool exists = ::stat(path.c_str(), &status) == 0;
    if (exists && (!S_ISREG(status.st_mode) || is_standard_stream(status))) {
        // O_NONBLOCK makes the open of a pipe with no reader fail rather than wait.
        const Descriptor file(path, O_WRONLY | O_APPEND | O_NONBLOCK);
        require(file.fd() >= 0 && ::fcntl(file.fd(), F_SETFL, O_APPEND) == 0);
        fill(file);
        return;
    }
    std::error_code unresolved;
    const std::string resolved = std::filesystem::canonical(path, unresolved).string();
    const std::string target = unresolved ? path : resolved;
    const std::string draft = target + "." + unique_name() + ".tmp";
    const Descriptor file(draft, O_WRONLY | O_CREAT | O_EXCL);
    if (exists && file.fd() >= 0)
        ::fchmod(file.fd(), status.st_mode & 0777);
    require(file.fd() >= 0);
    try {
        fill(file);
        require(::fsync(file.fd()) == 0 || errno == EINVAL);
        require(::rename(draft.c_str(), target.c_str()) == 0);
    } catch (...) {
        ::unlink(draft.c_str());
        throw;
    }
}

void remove_plain_file(const char *path) noexcept {
    struct stat status{};
    if (::lstat(path, &status) == 0 && S_ISREG(status.st_mode) && !is_standard_stream(status))
        ::unlink(path);
}

// Over NFS a rename that was done may be sent again, and then reported as failed.
void rename_file(const std::string &from, const std::string &to) {
    if (::rename(from.c_str(), to.c_str()) != 0 &&
        (errno != ENOENT || ::access(to.c_str(), F_OK) != 0))
        throw_file_error("write", to, "Remove what is in its way.");
}

std::optional<std::vector<std::string>> names_in_folder(const std::string &path) {
    if (Descriptor(path, O_RDONLY | O_DIRECTORY).fd() < 0)
        return std::nullopt;
    std::vector<std::string> names = names_starting_with(path, "");
    names.erase(std::remove_if(names.begin(), names.end(),
                               [](const std::string &name) { return name[0] == '.'; }),
                names.end());
    return names;
}

std::vector<std::string> all_names_in(const std::string &folder) {
    std::vector<std::string> names = names_starting_with(folder, "");
    if (errno != 0)
        throw_file_error("read the folder", folder, read_cure);
    return names;
}

void make_folder(const std::string &path) {
    std::error_code error;
    std::filesystem::create_directories(path, error);
    errno = error.value();
    if (error)
        throw_file_error("make the folder", path, "Name a place that you may write to.");
}

std::string file_line(const std::string &path, std::int64_t line) {
    return printable(path) + ":" + std::to_string(line);
}

} // namespace radixrank

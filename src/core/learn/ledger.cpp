#include "core/learn/ledger.hpp"

#include "core/base/checksum.hpp"
#include "core/base/folder.hpp"
#include "core/base/own_file.hpp"
#include "core/learn/user_folder.hpp"
#include "core/recording/recording_folder.hpp"

#include <cstring>
#include <map>
#include <set>
#include <unordered_set>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace radixrank {
namespace {

const char *const ledger_prefix = ".steps-";
const char *const format_mark = "radixrank-steps ";
constexpr int ledger_version = 1;

// For one packing. A job array may have thousands of steps running.
constexpr int most_loose_files_read = 64;

// For a reader, of one user.
constexpr std::size_t most_file_bytes = 64 * mebibyte;
constexpr double most_bytes_read = 1e9;
constexpr int most_files_read = 50000;
constexpr std::size_t most_steps_read = 1500000;

enum class LedgerFile { other, one_step, open_pack, full_pack };

// step-NAME.tsv has that step. steps-NAME.tsv has several and takes more, and full-NAME.tsv does
// not.
LedgerFile ledger_file_named(std::string_view name) {
    const auto parts = split(name, "-.");
    if (parts.size() != 3 || parts[2] != "tsv" || !is_unique_name(parts[1]))
        return LedgerFile::other;
    return parts[0] == "step"    ? LedgerFile::one_step
           : parts[0] == "steps" ? LedgerFile::open_pack
           : parts[0] == "full"  ? LedgerFile::full_pack
                                 : LedgerFile::other;
}

// Of the sorted names, those of ours, so that the latest copy of a step comes first.
Words latest_first(const Words &names) {
    Words own;
    for (const auto kind : {LedgerFile::one_step, LedgerFile::open_pack, LedgerFile::full_pack})
        std::copy_if(names.rbegin(), names.rend(), std::back_inserter(own),
                     [&](const std::string &name) { return ledger_file_named(name) == kind; });
    return own;
}

std::string first_line() { return format_mark + std::to_string(ledger_version) + ":\n"; }

struct StepsFile {
    // Nothing if it is gone. Throws unless it is a plain file of that user's, in this format.
    static std::optional<StepsFile> read(const std::string &path, uid_t owner) {
        const Descriptor file(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
        struct stat status{};
        if (file.fd() < 0 && (errno == ENOENT || errno == ESTALE))
            return std::nullopt;
        if (file.fd() < 0 || ::fstat(file.fd(), &status) != 0)
            throw Error(quote(path) + " cannot be read: " + std::strerror(errno) + ".", "");
        const auto size = static_cast<std::size_t>(status.st_size);
        const auto not_ours = [&] { return Error(quote(path) + " is not a file of steps.", ""); };
        if (!S_ISREG(status.st_mode) || status.st_uid != owner || size > most_file_bytes)
            throw not_ours();
        StepsFile found{.touched = static_cast<double>(status.st_mtim.tv_sec) +
                                   1e-9 * static_cast<double>(status.st_mtim.tv_nsec)};
        // The rest is read only if the first line is ours.
        const std::string head = first_line();
        for (const std::size_t wanted : {std::min(head.size(), size), size}) {
            std::size_t done = found.text.size();
            for (found.text.resize(wanted); done < wanted;) {
                const ssize_t got = ::read(file.fd(), &found.text[done], wanted - done);
                if (got < 0 && errno == ESTALE)
                    return std::nullopt;
                if (got <= 0)
                    throw Error(quote(path) + " cannot be read to its end.", "");
                done += got;
            }
            if (!starts_with(found.text, head))
                throw starts_with(found.text, format_mark) && size > head.size()
                    ? Error(quote(path) + " is from a later release.", "")
                    : not_ours();
        }
        found.text.erase(0, head.size());
        return found;
    }

    // Of a step's own file, which rank 0 keeps touching.
    void add_lifetime(JobStep &step) const {
        if (!step.has_ended)
            step.seconds = std::max(step.seconds, touched - time_in_unique_name(step.name));
    }

    std::string text = {};
    double touched = 0;
};

// For packing. Nothing if it is gone, or may not be replaced.
std::optional<StepsFile> own_steps_file(const std::string &path) {
    try {
        return StepsFile::read(path, ::geteuid());
    } catch (const Error &) {
        // A crash can leave a file with nothing in it.
        if (is_abandoned(path))
            remove_if_ours(path, {.start = format_mark, .latest_version = ledger_version});
        return std::nullopt;
    }
}

struct Packing {
    // Of too many files it looks at a stretch, which starts elsewhere each time.
    void take_ended_steps(const std::string &ledger, const LedgerLimits &limits) {
        Words loose = latest_first(names_starting_with(ledger, "step-"));
        if (count_of(loose) <= limits.loose_files)
            return;
        const auto start = static_cast<long>(Checksum().add(unique_name()).value() % loose.size());
        std::rotate(loose.begin(), loose.begin() + start, loose.end());
        loose.resize(std::min(count_of(loose), most_loose_files_read));
        for (const std::string &name : loose) {
            const std::string path = ledger + "/" + name;
            const auto file = own_steps_file(path);
            JobStep step;
            const bool is_sound = file && step.read(file->text.substr(0, file->text.find('\n')));
            if (!file || !((is_sound && step.has_ended) || is_abandoned(path)))
                continue;
            file->add_lifetime(step);
            if (is_sound)
                lines[step.name] = step.line();
            files.push_back(path);
        }
    }

    void take_pack(const std::string &path, const StepsFile &file, double most_age) {
        for (std::string_view rest = file.text; !rest.empty();) {
            const std::string_view line = take(rest, "\n");
            if (const auto name = line.substr(0, line.find('\t'));
                is_unique_name(name) && seconds_since(name) <= most_age)
                lines.try_emplace(std::string(name), std::string(line) + "\n");
        }
        files.push_back(path);
    }

    std::map<std::string, std::string> lines; // by the step's name
    Words files;                              // that they are from
};

class LedgerReader {
public:
    using Visit = std::function<void(const JobStep &, const std::string &path)>;

    LedgerReader(uid_t user, const Visit &visit) : user_(user), visit_(visit) {}

    // A file that is gone has been packed into a new one.
    void read_ledger(const std::string &path) {
        std::set<std::string> done;
        for (int attempt = 0, is_whole = false; attempt < 5 && !is_whole && has_room(); attempt++) {
            is_whole = true;
            const Words names = names_starting_with(path, "");
            if (errno != 0)
                note(quote(path) + " cannot be read: " + std::strerror(errno) + ".");
            for (const std::string &name : latest_first(names))
                if (done.insert(name).second && has_room() && !read_file(path, name))
                    is_whole = false;
        }
    }

    std::string trouble;

private:
    void note(const std::string &text) { trouble = trouble.empty() ? text : trouble; }

    bool has_room() {
        const bool fits = ++files_ <= most_files_read && bytes_ <= most_bytes_read &&
                          seen_.size() <= most_steps_read;
        if (!fits)
            note("there are more steps than one user's jobs can leave.");
        return fits;
    }

    bool read_file(const std::string &ledger, const std::string &name) {
        std::optional<StepsFile> file;
        try {
            file = StepsFile::read(ledger + "/" + name, user_);
        } catch (const Error &error) {
            note(error.what());
            return true;
        }
        if (!file)
            return false;
        bytes_ += static_cast<double>(file->text.size());
        for (std::string_view rest = file->text; !rest.empty();) {
            if (!step_.read(take(rest, "\n"))) {
                note(quote(ledger + "/" + name) + " is damaged.");
                break;
            }
            if (ledger_file_named(name) == LedgerFile::one_step)
                file->add_lifetime(step_);
            if (seen_.insert(std::hash<std::string>()(step_.name)).second)
                visit_(step_, ledger);
        }
        return true;
    }

    uid_t user_;
    const Visit &visit_;
    JobStep step_;
    std::unordered_set<std::size_t> seen_;
    int files_ = 0;
    double bytes_ = 0;
};

bool is_read_by_staff(const std::string &part) {
    struct stat status{};
    return is_part_of_shared_folder(part) && ::stat(part.c_str(), &status) == 0 &&
           (status.st_mode & 077) == 050;
}

} // namespace

Ledger::Ledger(const std::string &part)
    : part_(part), path_(part + "/" + ledger_prefix + std::to_string(::geteuid())) {}

std::string Ledger::step_path(const std::string &name) const {
    return path_ + "/step-" + name + ".tsv";
}

// A user cannot give files to the staff's group. So they are open to all who may enter the user's
// part, which has had that group from the shared folder.
void Ledger::write(const std::string &name, const std::string &lines) const {
    make_own_folder(path_);
    const std::string path = path_ + "/" + name + ".tsv";
    write_file(path, first_line() + lines);
    if (is_read_by_staff(part_)) {
        ::chmod(path.c_str(), 0644);
        ::chmod(path_.c_str(), 0755);
    }
}

void Ledger::store(const JobStep &step) const { write("step-" + step.name, step.line()); }

void Ledger::store_together(const std::vector<JobStep> &steps) const {
    write("steps-" + unique_name(),
          join(steps, "", [](const JobStep &step) { return step.line(); }));
}

// A file is removed only once a new one has its steps. So jobs that do this at once lose nothing.
// Their packs, which are nearly the same, become one before that is called full.
void Ledger::tidy(const LedgerLimits &limits) const {
    Packing packing;
    packing.take_ended_steps(path_, limits);
    if (count_of(packing.files) < limits.loose_files)
        return;
    const double most_age = limits.days * 86400;
    const Words open = latest_first(names_starting_with(path_, "steps-"));
    for (const std::string &name : open) {
        const std::string path = path_ + "/" + name;
        const auto file = own_steps_file(path);
        if (!file)
            continue;
        const auto steps = std::count(file->text.begin(), file->text.end(), '\n');
        if (steps >= (open.size() == 1 ? 1L : 4L) * limits.steps_in_a_pack)
            ::rename(path.c_str(), (path_ + "/full" + name.substr(name.find('-'))).c_str());
        else
            packing.take_pack(path, *file, most_age);
    }
    write("steps-" + unique_name(), join(packing.lines, "", [](const auto &named) {
              return std::string_view(named.second);
          }));
    for (const std::string &path : packing.files)
        remove_plain_file(path.c_str());
    const Words full = latest_first(names_starting_with(path_, "full-"));
    for (int place = 0; place < count_of(full); place++)
        if (place >= limits.packs || seconds_since(split(full[place], "-")[1]) > most_age)
            remove_if_ours(path_ + "/" + full[place],
                           {.start = format_mark, .latest_version = ledger_version});
    remove_abandoned_scratch(path_);
}

void Ledger::publish_recording_of(const std::string &entry, bool is_new) const {
    if (is_read_by_staff(part_) &&
        (is_new || is_absent(path_ + "/" + entry + "/" + recording_index_name)))
        publish_recording(part_ + "/" + entry, path_ + "/" + entry);
}

void Ledger::withdraw_lost_recordings() const {
    if (!is_own_folder(path_))
        return;
    for (const std::string &name : names_starting_with(path_, ""))
        if (const std::string copy = path_ + "/" + name;
            name.find('.') == std::string::npos &&
            is_absent(part_ + "/" + name + "/" + recording_index_name) && remove_recording(copy))
            ::rmdir(copy.c_str());
}

std::vector<UsersLedgers> UsersLedgers::all_in(const std::vector<std::string> &folders) {
    std::map<uid_t, UsersLedgers> by_user;
    for (const std::string &folder : folders)
        for (const std::string &part : parts_of(folder)) {
            const auto add = [&](const std::string &path, bool is_ledger) {
                const auto owner = owner_of(path);
                if (owner && ::access(path.c_str(), R_OK | X_OK) != 0)
                    by_user[*owner].is_closed = true;
                else if (owner && is_ledger)
                    by_user[*owner].paths.push_back(path);
            };
            add(part, false);
            for (const std::string &name : names_starting_with(part, ledger_prefix))
                if (is_real_folder(part + "/" + name))
                    add(part + "/" + name, true);
        }
    std::vector<UsersLedgers> all;
    for (auto &[user, own] : by_user) {
        own.user = user;
        all.push_back(std::move(own));
    }
    return all;
}

std::string
UsersLedgers::read(const std::function<void(const JobStep &, const std::string &)> &visit) const {
    LedgerReader reader(user, visit);
    for (const std::string &path : paths)
        reader.read_ledger(path);
    return reader.trouble;
}

std::string readable_recording(const std::string &ledger, const std::string &entry) {
    for (const std::string &folder : {ledger.substr(0, ledger.rfind('/')), ledger})
        if (const std::string path = folder + "/" + entry;
            !entry.empty() && ::access((path + "/" + recording_index_name).c_str(), R_OK) == 0)
            return path;
    return "";
}

} // namespace radixrank

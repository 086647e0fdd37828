#include "tool/usage/prospects.hpp"

#include "core/base/checksum.hpp"
#include "core/base/folder.hpp"
#include "core/base/own_file.hpp"
#include "core/base/quantity.hpp"
#include "core/recording/recording_folder.hpp"

#include <chrono>
#include <csignal>
#include <filesystem>

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace radixrank {
namespace {

const char *const cache_format = "radixrank-prospects";
constexpr std::size_t most_cached_prospects = 20000;
constexpr std::uint64_t most_bytes_of_a_child = 4096 * mebibyte;

Prospect prospect_of(const std::string &path, const std::string &costs_file) {
    Recording recording = read_recording(path, std::nullopt);
    if (!recording.job)
        throw Error("it is no recording of a job.", "");
    const RecordedJob job = *recording.job;
    const auto &levels = job.launch.layout.levels();
    LevelCosts costs = LevelCosts::usual(levels);
    try {
        costs = costs_file.empty() ? costs : LevelCosts::read(costs_file, levels);
    } catch (const Error &) {
        costs = LevelCosts::usual(levels); // as the job itself would
    }
    const MappingTarget target{.launch = job.launch};
    const Workload workload = Workload::take_from(recording);
    const Advice advice =
        advise(workload, recording, target, {.costs = costs, .kinds = job.programs});
    Prospect prospect = Prospect::of(advice);
    if (advice.time && job.least_mpi_seconds > 0)
        prospect.share_of_transfer =
            advice.time->transfer * advice.time->seconds / job.least_mpi_seconds;
    return prospect;
}

[[noreturn]] void work_as_child(const std::string &path, const std::string &costs, int output) {
    const std::string sizes = read_system_file("/proc/self/statm");
    const rlim_t most =
        most_bytes_of_a_child +
        parse_unsigned(split(sizes, " ").front(), UINT64_MAX).value_or(0) * ::sysconf(_SC_PAGESIZE);
    const rlimit memory{.rlim_cur = most, .rlim_max = most};
    const rlimit no_core{.rlim_cur = 0, .rlim_max = 0};
    ::setrlimit(RLIMIT_AS, &memory);
    ::setrlimit(RLIMIT_CORE, &no_core);
    ::dup2(Descriptor("/dev/null", O_WRONLY).fd(), STDERR_FILENO);
    try {
        const Prospect prospect = prospect_of(path, costs);
        ::_exit(::write(output, &prospect, sizeof prospect) > 0 ? 0 : 1);
    } catch (const std::exception &) {
        ::_exit(1);
    }
}

std::optional<Prospect> worked_out(const std::string &path, const std::string &costs,
                                   double seconds) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0)
        return std::nullopt;
    const Descriptor input(ends[0]);
    const pid_t child = ::fork();
    if (child == 0)
        work_as_child(path, costs, ends[1]);
    ::close(ends[1]);
    if (child < 0)
        return std::nullopt;
    Prospect prospect;
    pollfd waiting{.fd = input.fd(), .events = POLLIN, .revents = 0};
    const bool has_come = ::poll(&waiting, 1, static_cast<int>(std::ceil(1000 * seconds))) > 0 &&
                          ::read(input.fd(), &prospect, sizeof prospect) == sizeof prospect;
    ::kill(child, SIGKILL);
    ::waitpid(child, nullptr, 0);
    for (double *share : {&prospect.saving.expected, &prospect.saving.low, &prospect.saving.high,
                          &prospect.share_of_transfer})
        *share = *share > 0 ? std::min(*share, 1.0) : 0;
    return has_come ? std::optional(prospect) : std::nullopt;
}

std::string path_and_time(const std::string &path) {
    std::error_code ignored;
    const std::string real = std::filesystem::canonical(path, ignored);
    return real + " " + fixed(changed_at(real), 6);
}

} // namespace

Prospect Prospect::of(const Advice &advice) {
    Prospect prospect{.saving = advice.saving.value_or(Saving()),
                      .is_needed = advice.evens_computing};
    advice.best().label().copy(prospect.label.data(), prospect.label.size() - 1);
    return prospect;
}

LearntAdvice Prospect::as_advice() const {
    const AdvisedMap best{.map = Map::identity(1), .label = label.data(), .saving = saving};
    return {.best = best, .is_needed = is_needed};
}

Prospects::Prospects(std::string costs, std::string cache, double seconds)
    : costs_(std::move(costs)), cache_(std::move(cache)), seconds_left_(seconds),
      seconds_of_a_user_(seconds) {
    const auto read = [&](const Json &root) {
        for (const Json &item : root.at("prospects")) {
            Known known{.prospect = {}, .given_up_after = item.value("given_up_after", 0.0)};
            if (item.contains("saving")) {
                const auto [expected, low, high] = item.at("saving").get<std::array<double, 3>>();
                known.prospect = {.saving = {.expected = expected, .low = low, .high = high},
                                  .is_needed = item.at("needed"),
                                  .share_of_transfer = item.at("share_of_transfer")};
                auto &label = known.prospect->label;
                item.at("label").get<std::string>().copy(label.data(), label.size() - 1);
            }
            known_[item.at("key")] = known;
        }
    };
    try {
        visit_own_json(cache_, cache_format, 1, read);
    } catch (const Error &) {
        cache_.clear(); // it is not ours to replace
    }
}

std::optional<Prospect> Prospects::of(const std::string &recording, uid_t user) {
    if (recording.empty())
        return std::nullopt;
    Known &known = known_[Checksum()
                              .add(PACKAGE_VERSION)
                              .add(path_and_time(recording + "/" + recording_index_name))
                              .add(costs_.empty() ? "" : path_and_time(costs_))
                              .decimal()];
    known.is_used = true;
    if (known.prospect)
        return known.prospect;
    const double limit = std::min(seconds_left_, seconds_of_a_user_ - seconds_spent_[user]);
    if (limit <= 1.5 * known.given_up_after) {
        has_run_out_ = true;
        return std::nullopt;
    }
    const auto start = std::chrono::steady_clock::now();
    known.prospect = worked_out(recording, costs_, limit);
    const double spent =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    seconds_left_ -= spent;
    seconds_spent_[user] += spent;
    if (!known.prospect && spent >= limit) {
        known.given_up_after = limit;
        has_run_out_ = true;
    }
    return known.prospect;
}

void Prospects::save() const {
    double spent = 0;
    for (const auto &[user, seconds] : seconds_spent_)
        spent += seconds;
    if (spent < 1 || cache_.empty())
        return;
    Json items = Json::array();
    for (const auto &[key, known] : known_) {
        if (!known.is_used && known_.size() > most_cached_prospects)
            continue;
        if (const auto &prospect = known.prospect) {
            const Saving &saving = prospect->saving;
            items.push_back({{"key", key},
                             {"saving", {saving.expected, saving.low, saving.high}},
                             {"needed", prospect->is_needed},
                             {"share_of_transfer", prospect->share_of_transfer},
                             {"label", prospect->label.data()}});
        } else if (known.given_up_after > 0) {
            items.push_back({{"key", key}, {"given_up_after", known.given_up_after}});
        }
    }
    try {
        make_folder(cache_.substr(0, cache_.rfind('/')));
        write_file(cache_,
                   document({{"format", cache_format}, {"version", 1}, {"prospects", items}}));
    } catch (const Error &error) {
        say({"warning: the next report must work out the advice again: ", error.what()});
    }
}

} // namespace radixrank

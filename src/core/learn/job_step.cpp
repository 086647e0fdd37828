#include "core/learn/job_step.hpp"

#include "core/base/folder.hpp"
#include "core/launcher/launchers.hpp"

#include <charconv>
#include <numeric>

namespace radixrank {
namespace {

// Fractions are stored as whole millionths, which are quick to read and the same in every locale.
constexpr double millionths = 1e6;
constexpr double most_seconds = 1e9;
constexpr std::size_t longest_text = 160;
constexpr int most_cores = 1 << 30;

// The one description of a line. A later release may add fields at its end.
template <class AnyStep, class Fields>
void visit_fields(AnyStep &step, Fields &field) {
    for (auto *text : {&step.name, &step.job_id, &step.array_id, &step.program, &step.entry})
        field.text(*text);
    for (auto *count : {&step.ranks, &step.nodes, &step.cores})
        field.whole(*count, most_cores);
    field.whole(step.has_ended, 1);
    for (auto *time :
         {&step.seconds, &step.recorded_seconds, &step.mpi_seconds, &step.least_mpi_seconds,
          &step.computing_seconds, &step.most_computing_seconds})
        field.fraction(*time, 0, most_seconds);
    field.whole(step.busiest_rank, most_cores);
    for (auto &ranks : step.faults)
        field.whole(ranks, most_cores);
    field.whole(step.is_watched, 1);
    field.named(step.got, treatment_names());
    field.whole(step.renumbered, most_cores);
    field.text(step.label);
    field.text(step.why);
    field.whole(step.arm, UINT32_MAX);
    field.named(step.state, job_state_names());
    field.named(step.next, treatment_names());
    field.named(step.move, move_names());
    field.named(step.limited_by, limiter_names());
    field.whole(step.can_spread, 1);
    field.whole(step.is_map_held, 1);
    field.text(step.tie);
    const auto shares = [&](auto &...all) { (field.fraction(all, -1e6, 0.999999), ...); };
    field.length(step.predicted, 1);
    for (auto &saving : step.predicted)
        shares(saving.expected, saving.low, saving.high);
    field.length(step.measurements, count_of(treatment_names()));
    for (auto &measured : step.measurements) {
        field.whole(measured.arm, UINT32_MAX);
        field.named(measured.treatment, treatment_names());
        shares(measured.gain.share, measured.gain.low, measured.gain.high);
    }
}

struct FieldWriter {
    void text(const std::string &value) {
        line += controls_escaped(value).substr(0, longest_text) + '\t';
    }
    void whole(std::int64_t value, std::int64_t /*most*/) { line += std::to_string(value) + '\t'; }
    void fraction(double value, double least, double most) {
        whole(std::llround(millionths * (value > least ? std::min(value, most) : least)), 0);
    }
    template <class Enum>
    void named(Enum value, const Words &names) {
        line += names[static_cast<int>(value)] + '\t';
    }
    template <class Items>
    void length(const Items &items, int most) {
        whole(count_of(items), most);
    }

    std::string line;
};

struct FieldReader {
    std::string_view next() {
        is_sound = is_sound && !rest.empty();
        return take(rest, "\t");
    }
    std::int64_t number(double least, double most) {
        const std::string_view digits = next();
        std::int64_t value = 0;
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
        const auto size = static_cast<double>(value);
        is_sound = is_sound && error == std::errc() && end == digits.end() && size > least - 1 &&
                   size < most + 1;
        return is_sound ? value : 0;
    }

    void text(std::string &value) {
        value = next().substr(0, longest_text);
        is_sound = is_sound && std::none_of(value.begin(), value.end(), [](char c) {
                       return static_cast<unsigned char>(c) < ' ';
                   });
    }
    template <class Whole>
    void whole(Whole &value, double most) {
        value = static_cast<Whole>(number(0, most));
    }
    void fraction(double &value, double least, double most) {
        value = std::min(
            static_cast<double>(number(millionths * least, millionths * most)) / millionths, most);
    }
    template <class Enum>
    void named(Enum &value, const Words &names) {
        const auto found = std::find(names.begin(), names.end(), next());
        is_sound = is_sound && found != names.end();
        value = static_cast<Enum>(is_sound ? found - names.begin() : 0);
    }
    template <class Items>
    void length(Items &items, int most) {
        items.resize(number(0, most));
    }

    std::string_view rest;
    bool is_sound = true;
};

} // namespace

std::string without_paths(const std::string &reason) {
    const auto quote = reason.find(" '");
    return quote == std::string::npos ? reason : reason.substr(0, quote) + " a file";
}

JobStep JobStep::of(const PastRun &run, const std::string &program) {
    const Treatment got = run.treatment.value_or(Treatment::launcher);
    JobStep step{.name = run.name,
                 .job_id = run.job_id,
                 .program = program,
                 .entry = run.entry,
                 .ranks = run.signs.ranks,
                 .nodes = run.allocation.nodes,
                 .cores = run.allocation.cores,
                 .has_ended = run.ending.has_finalized,
                 .seconds = run.seconds,
                 .recorded_seconds = run.seconds,
                 .got = got,
                 .arm = arm_of(run.allocation, got, run.map),
                 .move = run.limit.move,
                 .limited_by = run.limit.by,
                 .can_spread = run.allocation.can_spread};
    step.mpi_seconds = step.least_mpi_seconds = run.mpi_share * run.seconds;
    step.computing_seconds = step.most_computing_seconds = run.seconds - step.mpi_seconds;
    return step;
}

void JobStep::set_ids(const Variables &variables) {
    const auto value = [&](std::string_view Scheduler::*field) {
        return first_value(variables, column_of(schedulers(), field));
    };
    const std::string step = value(&Scheduler::step_id);
    const std::string end = step.empty() ? "" : "." + step;
    if (const std::string job = value(&Scheduler::job_id); !job.empty())
        job_id = job + end;
    if (const std::string array = value(&Scheduler::array_id); !array.empty())
        array_id = array + "_" + value(&Scheduler::array_index) + end;
}

void JobStep::set_times(const Recording &recording, const RecordedJob &job) {
    recorded_seconds = job.seconds;
    mpi_seconds = job.mpi_seconds;
    least_mpi_seconds = job.least_mpi_seconds;
    const auto &by_rank = recording.usage.computing_seconds;
    if (const auto busiest = std::max_element(by_rank.begin(), by_rank.end());
        busiest != by_rank.end()) {
        computing_seconds =
            std::accumulate(by_rank.begin(), by_rank.end(), 0.0) / count_of(by_rank);
        most_computing_seconds = *busiest;
        busiest_rank = static_cast<int>(busiest - by_rank.begin());
    }
    for (const BindingFault &fault : job.binding_faults)
        faults.at(static_cast<int>(fault.kind)) = fault.ranks;
}

void JobStep::set_tie(const std::string &text) { tie = without_paths(text); }

void JobStep::set_outlook(const Outlook &outlook) {
    state = outlook.state;
    next = outlook.next;
    const auto &hold = outlook.hold_on_ranks;
    is_map_held = hold && (hold->state == JobState::watching || hold->state == JobState::tied);
    set_tie(outlook.tie);
    predicted.assign(outlook.predicted_gain ? 1 : 0, outlook.predicted_gain.value_or(Saving()));
    measurements = outlook.measurements;
}

bool JobStep::has_id(std::string_view wanted) const {
    const auto is_named = [&](std::string_view id) {
        return starts_with(id, wanted) &&
               (id.size() == wanted.size() || contains(std::string_view("._["), id[wanted.size()]));
    };
    return is_named(job_id) || is_named(array_id);
}

std::string JobStep::line() const {
    FieldWriter writer;
    visit_fields(*this, writer);
    writer.line.back() = '\n';
    return writer.line;
}

bool JobStep::read(std::string_view line) {
    FieldReader reader{.rest = line};
    visit_fields(*this, reader);
    return reader.is_sound && is_unique_name(name) &&
           entry.find_first_of("/.") == std::string::npos;
}

} // namespace radixrank

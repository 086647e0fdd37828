// Which program a job runs, and which job it is.
#pragma once

#include <string>
#include <vector>

namespace radixrank {

struct JobIdentity {
    // Call it early: a script's path is resolved from the working folder.
    static JobIdentity of_this_process();

    // The script's file name if there is one, else the program.
    std::string name() const;

    // Whether this argument is the script.
    bool names_script(const std::string &argument) const;

    // A checksum that is equal for all copies of the program, or of the script and its interpreter.
    // The job must be this process's.
    std::string content() const;

    // An older recording names no script, and then only the programs are compared.
    bool is_same_program(const JobIdentity &other) const;

    std::string program;                   // the executable's file name
    std::string executable = {};           // its path
    std::string script = {};               // an interpreter's: a full path, or a module
    std::vector<std::string> command = {}; // the program and its arguments
    std::string folder = {};               // the working one
    std::string date = {};                 // of the start, in UTC
    std::string job_id = {};               // the batch system's
};

// Empty unless `program` is a known interpreter.
std::string script_of(const std::string &program, const std::vector<std::string> &command);

} // namespace radixrank

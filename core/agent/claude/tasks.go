package claude

import (
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
)

const notificationTag = "<task-notification>"

// readNotifications reads a prompt in which the client says that background tasks have ended.
// Such a prompt opens with the tag; in any other, a person is quoting one.
func readNotifications(prompt string) (reports []agent.Report) {
	if !strings.HasPrefix(strings.TrimSpace(prompt), notificationTag) {
		return nil
	}
	for note := range strings.SplitSeq(prompt, notificationTag) {
		if report, ended := readNotification(note); ended {
			reports = append(reports, report)
		}
	}
	return reports
}

func readNotification(note string) (report agent.Report, ended bool) {
	report = agent.Report{Task: element(note, "task-id"), OutputFile: element(note, "output-file")}
	// The summary ends in "completed (exit code 0)" or "failed with exit code 2", after the agent's own description.
	summary := element(note, "summary")
	_, tail, _ := strings.Cut(summary[strings.LastIndex(summary, `"`)+1:], "exit code ")
	code, err := strconv.Atoi(strings.TrimRight(tail, ")."))
	switch status := element(note, "status"); {
	case status == "": // a monitor's event
		return report, false
	case err == nil:
		report.Outcome = shell.Outcome{Ending: shell.Exited, Code: code}
	case status == "completed":
		report.Outcome.Ending = shell.Exited
	case status == "failed":
		report.Outcome = shell.Outcome{Ending: shell.Unsure, Code: 1}
	default:
		report.Outcome.Ending = shell.Killed
	}
	return report, report.Task != ""
}

// element returns the text between the first <name> and its closing tag.
func element(text, name string) string {
	_, text, _ = strings.Cut(text, "<"+name+">")
	text, _, _ = strings.Cut(text, "</"+name+">")
	return text
}

// findReport looks in the transcript for a notification that no hook was told of.
func findReport(ev *agent.Event, view *disk.View, task string) (agent.Report, bool) {
	lines, _ := agent.LinesBackwards(view, findTranscript(ev, view))
	for line := range lines {
		if !strings.Contains(line, task) {
			continue
		}
		if strings.Contains(line, `"backgroundTaskId"`) { // the task's start
			break
		}
		for note := range strings.SplitSeq(line, notificationTag) {
			if report, ended := readNotification(note); ended && report.Task == task {
				report.OutputFile = "" // it is spelt as JSON here, and known from the start
				return report, true
			}
		}
	}
	return agent.Report{}, false
}

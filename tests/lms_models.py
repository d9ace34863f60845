"""Small models of four systems: what each hands out, and how it matches what is uploaded.

They follow the rules in docs/reference/lms.md, share no code with evalcourse.lms, and are not
live systems. Moodle's follows what Moodle 4.5.6 was seen to do. All the students are simulated.
"""

import csv
import html
import io
import re
import zipfile
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from courses import OTHER_UNIT, UNIT
from evalcourse.files import write_zip

UNITS = [UNIT, OTHER_UNIT]
DUE = datetime(2027, 2, 12, 17, 0)
ON_TIME, LATE = datetime(2027, 2, 12, 16, 30), datetime(2027, 2, 13, 0, 5)


@dataclass(frozen=True)
class Student:
    number: int
    login: str
    first: str
    last: str
    group: str


CLASS = [
    Student(1, "ana_sim", "Ana", "Simulated", "Blue"),
    Student(2, "bo", "Bo", "O'Model", "Red"),
    Student(3, "zoe", "Zoë", "van der Test", "Blue"),
    Student(4, "li", "雷", "李", "Red"),
    Student(5, "absent", "Al", "Absent", "Green"),
]


@dataclass
class Attempt:
    student: Student
    content: bytes
    time: datetime = ON_TIME
    file: str = "hw.ipynb"
    status: str = "Submitted for grading"


def table(rows, separator=",", encoding="utf-8-sig"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def records(path):
    return list(csv.DictReader(io.StringIO(Path(path).read_text("utf-8-sig"), newline="")))


def entries(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


class Model:
    """`group_unit` is the one that is handed in by groups."""

    has_comments = False

    def __init__(self, students=CLASS, group_unit=None):
        self.students, self.group_unit = students, group_unit
        self.attempts, self.gradebook = {unit: [] for unit in UNITS}, {}
        self.has_feedback = set()

    def team(self, unit, student):
        if unit != self.group_unit:
            return [student]
        return [each for each in self.students if each.group == student.group]

    def latest(self, unit):
        """The attempt that counts, for each student who has one."""
        return {m: each for each in self.attempts[unit] for m in self.team(unit, each.student)}

    def write_download(self, unit, path):
        write_zip(path, dict(self.files(unit)))
        return path

    def group_list(self):
        return None


class Canvas(Model):
    def attachment(self, unit, attempt):
        return 50000 + 100 * UNITS.index(unit) + self.attempts[unit].index(attempt)

    def class_list(self, unit):
        titles = [f"Assignment {each} ({70 + n})" for n, each in enumerate(UNITS)]
        rows = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *titles]]
        rows.append(["    Points Possible", "", "", "", "", "100.00", "100.00"])
        for each in self.students:
            ids = [1000 + each.number, f"00{each.number}", each.login]
            rows.append([f"{each.last}, {each.first}", *ids, "NLP", "", ""])
        return table([*rows, ["Student, Test", "1999", "", "f00", "NLP", "", ""]])

    def group_list(self):
        rows = [["name", "canvas_user_id", "user_id", "login_id", "sections", "group_name"]]
        for each in self.students:
            ids = [1000 + each.number, f"00{each.number}", each.login]
            rows.append([f"{each.last}, {each.first}", *ids, "NLP", each.group])
        return table(rows)

    def files(self, unit):
        for attempt in self.latest(unit).values():
            who = attempt.student
            name = who.group if unit == self.group_unit else who.last + who.first
            name = re.sub(r"\W", "", name).lower() + ("_LATE" if attempt.time > DUE else "")
            ids = f"{1000 + who.number}_{self.attachment(unit, attempt)}"
            yield f"{name}_{ids}_{attempt.file}", attempt.content

    def import_grades(self, unit, path):
        rows = {row["ID"]: row for row in records(path)}
        column = f"Assignment {unit} ({70 + UNITS.index(unit)})"
        return {s.login: (rows[str(1000 + s.number)][column], "") for s in self.students}

    def upload_feedback(self, unit, path):
        """The first two all-digit parts are the user and one of their submission's attachments."""
        for name, content in entries(path).items():
            user, attachment = [int(p) for p in Path(name).name.split("_") if p.isdigit()][:2]
            (student,) = [each for each in self.students if 1000 + each.number == user]
            attempt = self.latest(unit)[student]
            assert attachment == self.attachment(unit, attempt)
            assert not name.split("_")[-1].startswith("link")
            for member in self.team(unit, student):
                yield member.login, attempt.file, content


class Moodle(Model):
    """The groups' ids are also the ids of participants in the other group."""

    has_comments, knows_groups, anonymous = True, True, False

    def participant(self, unit, student):
        return 10 * (UNITS.index(unit) + 1) + student.number

    def group_id(self, group):
        number = {"Red": 1, "Blue": 2, "Green": 9, "Q&A": 8}.get(group)
        return number and 10 * (UNITS.index(self.group_unit) + 1) + number

    def reopen(self, unit, student, time):
        """The new attempt has no files, and its time is that of the reopening."""
        self.attempts[unit].append(Attempt(student, b"", time, status="Reopened"))

    def class_list(self, unit):
        header = ["Identifier", "Full name", "Email address", "Status", "Group", "Grade"]
        header += ["Maximum grade", "Grade can be changed", "Last modified (submission)"]
        rows = [[*header, "Last modified (grade)", "Feedback comments"]]
        for each in self.students:
            status, time = "No submission -  - ", "-"
            if attempt := self.latest(unit).get(each):
                late = " - 7 hours 5 mins late" if attempt.time > DUE else ""
                status = f"{attempt.status}{late} -  - "
                time = f"{attempt.time:%A, %d %B %Y, %I:%M %p}"
            who = [f"Participant {self.participant(unit, each)}", f"{each.first} {each.last}"]
            grade, comment = self.gradebook.get((unit, each.login), ("", ""))
            as_text = html.unescape(re.sub(r"<[^>]*(>|$)", "", comment))
            rows.append([*who, f"{each.login}@example.edu", status, each.group or "Default group"])
            graded = "Monday, 1 March 2027, 9:00 AM" if (unit, each) in self.has_feedback else "-"
            rows[-1] += [grade, "100.00", "Yes", time, graded, as_text]
        rows = rows if unit == self.group_unit else [row[:4] + row[5:] for row in rows]
        return table([row[:1] + row[3:] for row in rows] if self.anonymous else rows)

    def files(self, unit):
        for attempt in self.latest(unit).values():
            who = attempt.student
            name = "Participant" if self.anonymous else f"{who.first} {who.last}".replace("'", "")
            prefix = f"{name}_{self.participant(unit, who)}"
            if unit == self.group_unit:
                prefix = f"{who.group.replace('&', 'amp;')}_{self.group_id(who.group)}"
                prefix = prefix if who.group else "Default group"
            if attempt.content:
                yield f"{prefix}_assignsubmission_file/{attempt.file}", attempt.content

    def import_grades(self, unit, path):
        """A blank grade changes nothing, nor does a row from before a feedback file's upload."""
        rows = {row["Identifier"]: row for row in records(path) if "Last modified (grade)" in row}
        for each in self.students:
            row = rows[f"Participant {self.participant(unit, each)}"]
            earlier, _ = self.gradebook.setdefault((unit, each.login), ("", ""))
            if (unit, each) not in self.has_feedback or row["Last modified (grade)"] != "-":
                self.gradebook[unit, each.login] = row["Grade"] or earlier, row["Feedback comments"]
        return {each.login: self.gradebook[unit, each.login] for each in self.students}

    def upload_feedback(self, unit, path):
        """A path part NAME_ID_PLUGINTYPE_PLUGIN, where ID is a group's for group work."""
        by_group = unit == self.group_unit and self.knows_groups
        for name, content in entries(path).items():
            folder, file = name.split("/")
            _, number, *plugin = folder.split("_", 4)
            assert plugin == ["assignsubmission", "file"]
            for each in self.students:
                its = self.group_id(each.group) if by_group else self.participant(unit, each)
                if its == int(number):
                    self.has_feedback.add((unit, each))
                    yield each.login, file, content


class Blackboard(Model):
    has_comments = True

    def column(self, unit):
        return f"{unit} [Total Pts: 100 Score] |{4700 + UNITS.index(unit)}"

    def class_list(self, unit):
        header = ["Last Name", "First Name", "Username", "Student ID", "Availability"]
        header += ["Total [Total Pts: up to 200 Score] |1", self.column(unit), "Grading Notes"]
        rows = [[*header, "Notes Format", "Feedback to Learner", "Feedback Format"]]
        for each in self.students:
            grade = "Needs Grading" if each in self.latest(unit) else ""
            rows.append([each.last, each.first, each.login, f"00{each.number}", "Yes", "", grade])
            rows[-1] += ["", "SMART_TEXT", "", "SMART_TEXT"]
        return table(rows, "\t", "utf-16")

    def group_list(self):
        return table([["Group Code", "User Name"], *([s.group, s.login] for s in self.students)])

    def files(self, unit):
        for attempt in self.attempts[unit]:
            who = attempt.student
            sender, name = who.login, f"{who.first} {who.last} ({who.login})"
            if unit == self.group_unit:
                sender = name = who.group
            prefix = f"NLP_{unit}_{sender}_attempt_{attempt.time:%Y-%m-%d-%H-%M-%S}"
            none = "There is no student submission text data for this assignment."
            yield f"{prefix}.txt", f"Name: {name}\n\nSubmission Field:\n{none}\n".encode()
            yield f"{prefix}_{attempt.file}", attempt.content

    def import_grades(self, unit, path):
        """By Username, and by the id at the end of a column's heading."""
        rows = records(path)
        (column,) = [each for each in rows[0] if each.endswith(f"|{4700 + UNITS.index(unit)}")]
        return {
            row["Username"]: (row[column].replace("Needs Grading", ""), row["Feedback to Learner"])
            for row in rows
        }

    def upload_feedback(self, unit, path):
        """It has no bulk upload, so the instructor attaches each username's page."""
        for name, content in entries(path).items():
            yield *name.split("/"), content


class Brightspace(Model):
    def sender(self, unit, student):
        """No id in the class list is this one."""
        if unit == self.group_unit:
            return 7000 + len(student.group)
        return 88000 + student.number

    def class_list(self, unit):
        header = ["OrgDefinedId", "Username", "Last Name", "First Name", "Project groups"]
        header += [f"{each} Points Grade <Numeric MaxPoints:100 Weight:5>" for each in UNITS]
        rows = [
            [f"#00{each.number}", f"#{each.login}", each.last, each.first, each.group, "", "", "#"]
            for each in self.students
        ]
        return table([[*header, "End-of-Line Indicator"], *rows])

    def files(self, unit):
        yield "index.html", b"<html></html>"
        for attempt in self.attempts[unit]:
            who, time = attempt.student, attempt.time
            name = who.group if unit == self.group_unit else f"{who.first} {who.last}"
            at = f"{time:%b} {time.day}, {time.year} {time.hour % 12 or 12}{time:%M %p}"
            ids = f"{self.sender(unit, who)}-{300 + UNITS.index(unit)}"
            yield f"{ids} - {name} - {at}/{attempt.file}", attempt.content

    def import_grades(self, unit, path):
        rows = records(path)
        assert {row["End-of-Line Indicator"] for row in rows} == {"#"}
        (column,) = [each for each in rows[0] if each.startswith(f"{unit} Points Grade")]
        return {row["Username"].removeprefix("#"): (row[column], "") for row in rows}

    def upload_feedback(self, unit, path):
        for name, content in entries(path).items():
            sender, folder = map(int, re.match(r"(\d+)-(\d+) - ", name).groups())
            assert folder == 300 + UNITS.index(unit)
            for each in self.students:
                if self.sender(unit, each) == sender:
                    yield each.login, name.split("/")[1], content

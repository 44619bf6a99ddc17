// These types describe what Python sends. A string named `html`, `lead`, `sheet`, `board`, `legend` or `odds`, and each chance, is escaped markup.
// Every other string goes into the page as text.

interface Answer {
  error?: string;
  notes?: string[];
  revision?: string;
  panel?: { title: string; html: string };
  table?: TableView;
  state?: TableState;
  offers?: [key: string, text: string][];
  /** What the offers answer, if they are the second step of a correction. */
  offersAsk?: string;
  /** The session sets this if a change was refused because the game had changed meanwhile. */
  overtaken?: boolean;
  standings?: { html: string; deals: number; isDone: boolean };
  form?: { leftovers: string; larger: string[]; face_up: string[]; me: string | null };
  advice?: Advice;
  practice?: PracticeView;
  position?: Position;
  event?: number | null;
  reason?: Reason;
  eventOdds?: EventOdds;
  puzzle?: { sheet: string; given: string; html: string };
  nudge?: { text: string; cells: number[]; is_solved: boolean };
  home?: HomePage;
  entry?: ListedGame;
  needs?: Needs;
  download?: { name: string; text: string };
}

interface Order {
  id: string;
  page: string;
  game: string;
  command: string;
  data?: unknown;
  seen?: string;
  aside?: boolean;
  acts?: boolean;
  plain?: boolean;
}

/** A carrier takes an order to Python. Its promise is rejected if Python cannot be reached. `signal` is its page's. */
type Carrier = (order: Order, signal?: AbortSignal) => Promise<Answer>;

/** Send a command. Set `acts` if it changes the game, and `aside` if it may be slow. A refusal is an answer with an `error`. */
type Ask = (command: string, how?: { acts?: boolean; aside?: boolean; data?: unknown; page?: string; game?: string; seen?: string }) => Promise<Answer>;

interface Session {
  ask: Ask;
  /** Call `show` with the stored screen at once, if there is one, and then with each newer screen. */
  follow(show: (answer: Answer, resent?: string) => void): void;
  /** A command from before a reload, which `follow` will send again. */
  unanswered?: string;
  key: string;
  game: string;
  /** This is aborted when the person goes to another page. */
  signal: AbortSignal;
}

/** What is unfinished at a table, such as the changes to undo. It goes back as the `data` of the next command. */
interface TableState { revision: string }

interface TableView {
  sheet: string;
  labels: Record<string, string>;
  categories: string[][];
  /** What a sentence calls one card of each category. */
  nouns: string[];
  /** The rooms to advise for. A deck may have none. */
  rooms: string[];
  places: string[];
  players: string[];
  /** The players who are no dummies. */
  askers: string[];
  /** Those who take no more turns. */
  out: string[];
  /** The number of the turn at which each player who has left did so. */
  gone: Record<string, number>;
  sizes: Record<string, [fewest: number, most: number]>;
  /** How many cards a question names, or null if it names one of each category. */
  questions: number | null;
  answering: "first" | "everyone" | "yes-or-no";
  me: string | null;
  toPlay: string | null;
  result?: [heading: string, envelope: string];
  verdict: string;
  turns: Turn[];
  shown: string[];
  hand: string[];
  hasChanges: boolean;
  question: string;
}

/** `clauses` is the end of a turn's line, and `seen` has the cards that it names. */
interface RecordedAnswer { clauses: string; seen: string[]; label: string }
interface Turn { text: string; line: string; draft?: { asker: string; accuses: boolean; cards: string[]; answer: RecordedAnswer } }

interface Advice { line: string; lead: string; gamble?: string; legend?: string; html: string; chances: string[]; odds: string }

interface PracticeView {
  status: string;
  news: string[];
  players: { name: string; who: string; playing: boolean; out: boolean }[];
  dice: number[];
  next: string | null;
  legal: string[];
  room: string | null;
  rooms: { name: string; inReach: boolean }[];
  choices: string[];
  cards: string[][];
  places: string[];
  log: [number: string, text: string][];
  board: string;
  sheet: string;
}

interface LevelHistory {
  changes: [event: number, drawing: number][][];
  since: (number | null)[];
  legend: string;
  verdicts: string[];
}

interface Position {
  sheet: string;
  whose: string;
  events: string[];
  levels: Record<string, LevelHistory>;
  drawings: [html: string, title: string][];
  /** The seat and the what-ifs. Python keeps neither, so this goes back as the `data` of each command. */
  viewpoint?: unknown;
  undo?: boolean;
  /** The events that the real game does not have. It is null for the real game itself. */
  changed?: number[] | null;
  seats?: string[];
  seat?: number;
  truth?: boolean[];
}

interface Reason { html: string; events: number[]; cells: number[] }
interface EventOdds { html: string; chances: string[] }

/** `turn` is the number of the event on show, under the name that the widget has for it. */
interface ExplorerSource {
  live: boolean;
  position(): Position;
  turn(): number;
  level(): string;
  /** The level to compare with, or an empty string. */
  compare(): string;
  move(change: { turn?: number; level?: string; compare?: string }): void;
  ask: Ask;
}

interface ListedGame { name: string; page: string; title: string; players: string; ending: string; time: number }

interface HomePage {
  games: ListedGame[];
  left_out: string[];
  where: string;
  decks: string[];
  suspects: string[];
  players: Record<string, string>;
  levels: string[];
}

interface Needs { headings: string[]; categories: string[][]; left_over: number; on_table: number; pile: string | null; hand: [number, number] }

/** What anywidget gives a widget. */
interface WidgetModel {
  get(name: string): any;
  set(name: string, value: unknown): void;
  save_changes(): void;
  send(message: object): void;
  on(event: string, listener: (message: any) => void): void;
}

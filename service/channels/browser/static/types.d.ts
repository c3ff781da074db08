// The types that the scripts share. Only `tsc` reads this. `Server` is written from the Python structs by
// tools/page/write_types.py.

type Line = Server.Line;
type Button = Server.PageButton;
type RichText = Array<string | Server.Span>;

/** `number` is that of its entry in the feed, so a newer board has a higher one. */
type Board = Server.Board & { table: string; number: number };

/** What the player does. `post` adds the rest. */
type Input = Partial<Omit<Server.Posted, "id" | "zone">>;

/** A screen other than these two has a heading in words.py. */
type ScreenName = "home" | "table" | WithoutPrefix<Server.Word, "screen_">;
type WithoutPrefix<Text, Prefix extends string> = Text extends `${Prefix}${infer Rest}` ? Rest : never;

/** What the address names. There is a `board` only at a table of the player's own. */
type Place = { screen: ScreenName; code?: string; board?: Board; subject?: string };

/** What an element can be filled with. Whatever is falsy is left out. */
type Content = Node | string | false | 0 | null | undefined | Content[];

type Tag = keyof HTMLElementTagNameMap;
type ElementOf<Selector> = HTMLElementTagNameMap[Tag &
  (Selector extends `${infer Name}.${string}` ? Name : Selector)];
type Attributes = Record<string, string | number | boolean | null | undefined | ((event: UIEvent) => void)>;

/** The values for the `{names}` in a word or a route. */
type Blanks = Record<string, string | number | undefined>;

/** An object in this browser's storage, with a value for each table's code. */
type ByTable<Value> = {
  get(): Record<string, Value | undefined>;
  set(all: Record<string, Value | undefined>): void;
};

// What some browsers have, and TypeScript's own declarations lack.

interface InstallOffer extends Event {
  prompt(): void;
}

type ScriptPolicy = { createScriptURL(url: string): string };

interface WindowEventMap {
  beforeinstallprompt: InstallOffer;
  /** The page's own: the player has pressed this button, which is now sent. */
  pressed: CustomEvent<Button>;
}

/** The fields that the page reads of any of Telegram's events. */
type TelegramEvent = Partial<
  { is_visible: boolean; theme_params: { bg_color?: string } } & Record<
    "top" | "right" | "bottom" | "left",
    number
  >
>;

interface Window {
  Telegram?: { WebView: { receiveEvent(type: string, data?: TelegramEvent | null): void } };
  TelegramWebviewProxy?: { postEvent(type: string, data: string): void };
  trustedTypes?: {
    createPolicy(name: string, rules: ScriptPolicy): ScriptPolicy;
  };
}

interface Navigator {
  standalone?: boolean;
}

interface NotificationOptions {
  renotify?: boolean;
}

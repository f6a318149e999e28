import { askFirst, Button, EmptyState, IconButton, useKept } from "@apps/shared";
import { MessagesSquare, Reply, ThumbsUp, Trash2 } from "lucide-react";
import { Person } from "../shell/Person";
import { showMoment } from "../state/cells";
import { deleteUpdate, postUpdate, toggleLike } from "../state/itemActions";
import { updatesOf } from "../state/select";
import { act, useAppState } from "../state/store";
import type { Item, Update } from "../state/types";

interface ComposerProps {
  noun: "update" | "reply";
  /** The id of the item or update that is answered. */
  about: string;
  onPost: (body: string) => void;
}

function Composer({ noun, about, onPost }: ComposerProps) {
  const [text, setText] = useKept(`${noun} to ${about}`, "");
  const label = noun === "update" ? "Write an update" : "Write a reply";

  function post() {
    if (text.trim()) onPost(text.trim());
    setText("");
  }

  return (
    <div className="composer">
      <textarea
        aria-label={label}
        placeholder={`${label}…`}
        rows={2}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && post()}
      />
      <Button variant="primary" disabled={!text.trim()} onClick={post}>
        Post {noun}
      </Button>
    </div>
  );
}

function Post({ update, onReply }: { update: Update; onReply?: () => void }) {
  const { users, currentUserId } = useAppState();
  const { id, authorId, body, createdAt, likes } = update;
  const isMine = authorId === currentUserId;
  const liked = likes.includes(currentUserId);
  return (
    <div className="post" data-row={`${isMine ? "own " : ""}${onReply ? "update" : "reply"}`}>
      <Person id={authorId} size={32} />
      <div className="grow">
        <strong>{users[authorId]?.name ?? authorId}</strong>{" "}
        <span className="muted">{showMoment(createdAt)}</span>
        <p>{body}</p>
        <div className="row">
          <Button
            variant="ghost"
            icon={ThumbsUp}
            className={liked ? "active" : ""}
            aria-pressed={liked}
            onClick={() => act(toggleLike, id)}
          >
            Like{likes.length > 0 && ` · ${likes.length}`}
          </Button>
          {onReply && (
            <Button variant="ghost" icon={Reply} onClick={onReply}>
              Reply
            </Button>
          )}
          {isMine && (
            <IconButton
              label="Delete update"
              icon={Trash2}
              size={16}
              onClick={() =>
                askFirst({
                  title: "Delete this update?",
                  text: "The update and any replies to it will be deleted.",
                  onSubmit: () => act(deleteUpdate, id),
                })
              }
            />
          )}
        </div>
      </div>
    </div>
  );
}

export function Updates({ item }: { item: Item }) {
  const updates = updatesOf(useAppState(), item);
  const [replyingTo, setReplyingTo] = useKept<string | null>(`thread of ${item.id}`, null, {
    isWork: false,
  });
  const repliesTo = (id: string, seen = [id]): Update[] =>
    updates
      .filter((reply) => reply.parentUpdateId === id && !seen.includes(reply.id))
      .flatMap((reply) => [reply, ...repliesTo(reply.id, [...seen, reply.id])]);
  // Newest first by position, not by time: a seed's dates may be later than the clock.
  const threads = updates
    .filter(({ parentUpdateId }) => !updates.some(({ id }) => id === parentUpdateId))
    .reverse();
  return (
    <>
      <Composer
        noun="update"
        about={item.id}
        onPost={(body) => act(postUpdate, item.id, body, null)}
      />
      {threads.length === 0 && (
        <EmptyState
          icon={MessagesSquare}
          title="No updates yet"
          hint="Share progress or ask a question."
        />
      )}
      {threads.map((update) => (
        <article key={update.id} className="thread">
          <Post
            update={update}
            onReply={() => setReplyingTo(replyingTo === update.id ? null : update.id)}
          />
          {repliesTo(update.id).map((reply) => (
            <Post key={reply.id} update={reply} />
          ))}
          {replyingTo === update.id && (
            <Composer
              noun="reply"
              about={update.id}
              onPost={(body) => {
                act(postUpdate, item.id, body, update.id);
                setReplyingTo(null);
              }}
            />
          )}
        </article>
      ))}
    </>
  );
}

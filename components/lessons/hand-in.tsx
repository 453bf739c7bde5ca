import { Download } from 'lucide-react';
import { useState, type FormEvent, type ReactNode } from 'react';
import { LONGEST_COMMENT, LONGEST_NAME } from '@/lib/demo/lessons/class-results';
import { useDraft } from '@/lib/state/drafts';
import { makeHandIn } from '@/lib/state/hand-in';
import { Button, Field, Input, TextArea } from '../ui/controls';
import { Modal } from '../ui/modal';
import { fileStem } from '../ui/save-file';
import styles from './lesson-list.module.css';
import { saveJson } from './sharing';

export function HandInButton(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button onClick={() => setOpen(true)}>Hand in</Button>
      {isOpen && (
        <Modal title="Hand in your results" onClose={() => setOpen(false)}>
          <HandInForm />
        </Modal>
      )}
    </>
  );
}

function HandInForm(): ReactNode {
  const [name = '', setName] = useDraft('hand in', 'name');
  const [comment = '', setComment] = useDraft('hand in', 'comment');
  const [saved, setSaved] = useState<string>();
  function save(event: FormEvent): void {
    event.preventDefault();
    const fileName = `${fileStem(name)}.results.json`;
    saveJson(makeHandIn(name, comment), fileName);
    setSaved(fileName);
  }
  return (
    <form className={styles.handIn} onSubmit={save}>
      <p>
        This saves a file for you to give to your teacher. It holds what you write here, how far you got in
        each lesson, and how many of your predictions were right. Nothing is sent anywhere.
      </p>
      <Field label="Your name">
        <Input required maxLength={LONGEST_NAME} autoComplete="name" value={name} onChange={setName} />
      </Field>
      <Field label="Your comment, or your answer to the teacher’s question (optional)">
        <TextArea rows={4} maxLength={LONGEST_COMMENT} value={comment} onChange={setComment} />
      </Field>
      <Button type="submit" looks={['primary']} disabled={!name.trim()}>
        <Download />
        Save the file
      </Button>
      <p role="status">{saved && `Look for ${saved} among your downloads.`}</p>
    </form>
  );
}
